"""Reading a judge's reply. An answer is a statement that says nothing else, never a word found in prose."""

import re

from judging.ledger.work import Answer, Unreadable

LONGEST = 20_000
DECORATION = re.compile(
    r"</?\w+>|\\boxed|\\text|```\w*|[*`\"“”‘’'#\[\]{}()$]|(?<!\w)_+|_+(?!\w)|^ *(?:>|- )", re.M
)
ABOUT_SECOND = re.compile(r"^( *(?:the )?(?:second video|video [2b])(?: is)?:)\s+", re.M)  # As a heading.
TITLE = r"(?:(?:my|the|final|overall) )*(?:answer|verdict|result|decision|conclusion|judge?ment|score|rating)"
LEAD = rf"(?:(?:so|thus|therefore|overall|actually),? )?(?P<title>{TITLE}(?: is:?| ?[:=]) ?)?"
REASON = r"(?:(?:,| -| ?[–—:]) ?| )(?:because|since)\b.*"
PAIR = re.compile(
    LEAD + r"(?:(?:the )?first(?: video| one)? is |video (?:1|a) is |(?P<pronoun>it is )"
    r"|(?P<both>they|both|the(?: two)? videos) are )?"
    r"(?:slightly |much |clearly )?(?P<answer>(?(both)similar|(?:better|worse|similar)))"
    rf"(?: (?:than|to) (?:the second(?: video| one)?|video (?:2|b)))?(?: overall)?(?:{REASON})?"
)
SCORE = re.compile(LEAD + rf"(?P<answer>[0-4](?:\.\d+)?|5(?:\.0+)?)(?: ?/ ?5| out of 5)?(?:{REASON})?")


def _statements(text: str) -> list[str]:
    text = ABOUT_SECOND.sub(r"\1 ", DECORATION.sub("", text[-LONGEST:].lower()))
    # A full stop after a line's opening digit numbers a list, and ends no statement.
    pieces = re.split(r"\n|(?<=[^\d\s][.!])\s|(?<=[ /]\d[.!])\s", text)
    return [statement for piece in pieces if (statement := " ".join(piece.split()).strip(".!,。 "))]


def read_statement(pattern: re.Pattern[str], answer: Answer, *, rationale: bool) -> str:
    """An answer under a title wins. Otherwise it must open or close the reply. Two that differ are none."""
    statements = _statements(answer.text)
    if answer.cut_off and not answer.text.rstrip().endswith((".", "!")):
        statements = statements[:-1]
    matches = list(map(pattern.fullmatch, statements))
    # After other statements, "it" may as well be the second video.
    matches[1:] = [None if match and match.groupdict().get("pronoun") else match for match in matches[1:]]
    # Reasoning may well open with "The first video is better." and then think again.
    ends = matches[:1] * (not rationale) + matches[-1:] * (not answer.cut_off)
    titled = [match for match in matches if match and match["title"]]
    found = {match["answer"] for match in (titled + ends[-1:] if titled else ends) if match}
    if rationale and not found and statements and matches[0] and statements[0] == matches[0]["answer"]:
        found = {statements[0]} if statements[0].isalpha() else set()
    if len(found) != 1:
        raise Unreadable("The reply gives two answers." if found else "The reply gives no clear answer.")
    return found.pop()
