"""Show a program in a notebook, as plain HTML that takes the notebook's own styles."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from lfitx._core.model import Model, caveat, describe_body, is_compact
from lfitx._core.scorecard import cards
from lfitx._core.text import figure, printable

MOST_RULES = 50


def program_html(model: Model) -> str:
    """Give a compact program's scorecards, or any other's heaviest rules."""
    parts = [_paragraph(caveat(model)), *(_cards(model) if is_compact(model) else _rules(model))]
    # The classes keep a notebook from reading the text between two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _cards(model: Model) -> Iterator[str]:
    for card in cards(model):
        yield _paragraph(" ".join(card.opening))
        yield _table(["Points", "For", "Support", "Precision", "When"], card.lines, words=(1, 4))
        yield _paragraph(" ".join(card.closing))
        if card.chances:
            yield _table(["Total", *card.chances], [["Chance", *card.chances.values()]], words=(0,))


def _rules(model: Model) -> Iterator[str]:
    heaviest = sorted(enumerate(model.rules, start=1), key=lambda pair: -pair[1].weight)
    lines = (
        [
            *(number, rule.head, describe_body(model, rule)),
            *(f"{rule.support:,}", figure(rule.confidence, ".1%"), f"{rule.vote:,}"),
        ]
        for number, rule in sorted(heaviest[:MOST_RULES])
    )
    header = ["Rule", "Outcome", "When", "Support", "Precision"]
    header += ["Vote"] * (model.kind == "approximate")
    yield _table(header, (line[: len(header)] for line in lines), words=(1, 2))
    if len(model.rules) > MOST_RULES:
        yield _paragraph(
            f"These are the {MOST_RULES} heaviest of {len(model.rules):,} rules. "
            "Print the program to see them all."
        )


def _paragraph(text: str) -> str:
    return f"<p>{escape(printable(text))}</p>"


def _table(
    header: Sequence[object], lines: Iterable[Sequence[object]], words: Sequence[int]
) -> str:
    """``words`` numbers the columns that hold text. The others hold figures."""

    def row(tag: str, cells: Sequence[object]) -> str:
        sides = ("left" if place in words else "right" for place in range(len(cells)))
        written = (
            f'<{tag} style="text-align:{side}">{escape(printable(cell))}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )
        return f"<tr>{''.join(written)}</tr>"

    body = "".join(row("td", line) for line in lines)
    return f"<table><thead>{row('th', header)}</thead><tbody>{body}</tbody></table>"
