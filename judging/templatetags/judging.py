from django import template

from judging import wording

register = template.Library()
for function in (wording.dollars, wording.share, wording.duration, wording.settings_line):
    register.filter(function)
