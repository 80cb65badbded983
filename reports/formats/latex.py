"""Tables that compile under pdfLaTeX, whatever the names in them hold."""

import re
import unicodedata
from itertools import groupby

from anyascii import anyascii

from reports.document import Document, Kind, Table

PACKAGES = "array,booktabs,graphicx,longtable"
PREAMBLE = (
    f"% Needs \\usepackage{{{PACKAGES}}}.\n"
    "% Other scripts are transliterated. With a font for them, first \\newcommand{\\nonlatin}[2]{#1}.\n"
    "\\providecommand{\\nonlatin}[2]{#2}\n"
)
MOST_ROWS_ON_A_PAGE = 64
LONGEST_UNWRAPPED = 36

_MATH = {"α": "alpha", "β": "beta", "η": "eta", "κ": "kappa", "λ": "lambda", "ρ": "rho", "σ": "sigma"}
_MATH |= {"τ": "tau", "μ": "mu", "±": "pm", "×": "times", "≤": "le", "≥": "ge", "·": "cdot"}
_WORDS = {"\\": "backslash", "~": "asciitilde", "^": "asciicircum", "`": "asciigrave"}
_WORDS |= {"<": "less", ">": "greater", "|": "bar", "–": "endash", "—": "emdash", "…": "ellipsis"}
_WORDS |= {"’": "quoteright", "“": "quotedblleft", "”": "quotedblright"}
_ESCAPES = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    # Braces stop ligatures, and stop the end of the row above from reading [ or * as its own.
    **{character: f"{{{character}}}" for character in "[]*-'"},
    **{character: f"\\text{word}{{}}" for character, word in _WORDS.items()},
    **{character: f"$\\{word}$" for character, word in _MATH.items()},
    '"': "\\texttt{\\char34}",
    "−": "$-$",
}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030c\u0327", "`'^~=u.\"rvc", strict=True)
)


def _latin(character: str) -> str | None:
    if character in _ESCAPES or character.isascii():
        return _ESCAPES.get(character, character)
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{letter}}}"
    return None


def escape(text: str) -> str:
    text = " ".join(
        "".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", text)).split()
    )
    return re.sub(r"\S+", lambda word: "\\allowbreak{}".join(map(_escape_word, _pieces(word[0]))), text)


def _pieces(word: str) -> list[str]:
    """A word too long for its column may break."""
    step = 8 if len(word) > (LONGEST_UNWRAPPED if word.isascii() else 12) else len(word)
    return [word[start : start + step] for start in range(0, len(word), step)]


def _escape_word(word: str) -> str:
    # A Greek letter is a symbol on its own, and part of the word among other Greek letters.
    foreign = any(_latin(character) is None for character in word)
    parts = []
    for latin, run in groupby(word, lambda c: _latin(c) is not None and not (foreign and c in _MATH)):
        text = "".join(run)
        spelt = "".join(
            _latin(c) or "" for c in (text if latin else anyascii(text) or "?") if c.isprintable()
        )
        parts.append(spelt if latin else f"\\nonlatin{{{text}}}{{{spelt}}}")
    return "".join(parts)


def table_latex(table: Table, document: Document, label: str) -> str:
    table = table.without_blank_columns()
    rows = [[cell.text(column.kind) for column, cell in row] for row in table.cells()]
    wide = [any(len(row[index]) > LONGEST_UNWRAPPED for row in rows) for index in range(len(table.columns))]
    wrapped = f">{{\\raggedright\\arraybackslash}}p{{{min(0.36, 0.6 / max(1, sum(wide))):.2f}\\linewidth}}"
    layout = "".join(
        "r" if column.kind is not Kind.TEXT else wrapped if is_wide else "l"
        for column, is_wide in zip(table.columns, wide, strict=True)
    )
    words = " ".join([f"{table.title}.", document.summary, table.caption, *document.notes])
    caption = f"\\caption[{{{escape(table.title)}}}]{{{escape(words)}}}\\label{{tab:{label}}}"
    head = f"\\toprule\n{_groups(table)}{_row([column.label for column in table.columns])}\\midrule\n"
    body = "".join(map(_row, rows)) + "\\bottomrule\n"
    if len(rows) > MOST_ROWS_ON_A_PAGE:
        start = f"\\begin{{longtable}}{{{layout}}}\n{caption}\\\\\n{head}\\endfirsthead\n{head}\\endhead\n"
        return f"{PREAMBLE}{{\\scriptsize\n{start}{body}\\end{{longtable}}}}\n"
    return (
        f"{PREAMBLE}\\begin{{table*}}[tbp]\n\\centering\\small\n{caption}\n"
        "\\resizebox*{!}{\\ifdim\\totalheight>.8\\textheight.8\\textheight\\else\\totalheight\\fi}{%\n"
        "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"
        f"\\begin{{tabular}}{{{layout}}}\n{head}{body}\\end{{tabular}}}}}}\n\\end{{table*}}\n"
    )


def _row(texts: list[str]) -> str:
    return " & ".join(map(escape, texts)) + " \\\\\n"


def _groups(table: Table) -> str:
    cells, rules, column = [], "", 1
    for heading, span in table.groups():
        cells.append(f"\\multicolumn{{{span}}}{{c}}{{{escape(heading)}}}")
        rules += f"\\cmidrule(lr){{{column}-{column + span - 1}}}" if heading else ""
        column += span
    return f"{' & '.join(cells)} \\\\\n{rules}\n" if cells else ""
