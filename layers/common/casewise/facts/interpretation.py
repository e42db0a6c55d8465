"""What a model may write inside a report. Its interpretation holds no figure, since no rule can tell what it means."""

import re

from casewise.domain.handles import handles_in
from casewise.domain.party_types import LETTERS
from casewise.facts.figures import Figure, Moment, figures_in
from casewise.facts.references import REFERENCE
from casewise.facts.rows import Facts
from casewise.facts.splitting import sentences_in

LONGEST_TEXT = 2000
DURATIONS = {"months", "days", "hours", "seconds"}
_LOOSE_HANDLE = re.compile(
    rf"(?:[\[［【] ?|(?<![A-Za-z0-9{{]))([{LETTERS}][0-9]{{1,9}})(?: ?[\]］】]|(?![A-Za-z0-9.]))"
)
_RELATIVE = re.compile(r"[前后内近]|过去|未来|\b(?:before|after|within|around|either side|past|last|next|following)\b")


def plain(value: object, facts: Facts) -> str:
    """A field of a model's JSON, with each party as a handle however the model named it."""

    def party(reference: re.Match[str]) -> str:
        fact = facts.fact(reference[1] or reference[2])
        return str(fact.value) if fact and fact.column.unit == "party" and fact.value else reference[0]

    text = value.replace("\0", "").strip()[:LONGEST_TEXT] if isinstance(value, str) else ""
    shown = set[str]().union(*(row.parties for row in facts.rows.values())) if _LOOSE_HANDLE.search(text) else set()
    return _LOOSE_HANDLE.sub(lambda h: f"[{h[1]}]" if f"[{h[1]}]" in shown else h[0], REFERENCE.sub(party, text))


def is_span(sentence: str, figure: Figure) -> bool:
    """In an action, "the 30 days before" says what to fetch, and claims nothing."""
    if isinstance(figure, Moment) or not figure.measure or figure.measure.keys() - DURATIONS:
        return False
    return bool(_RELATIVE.search(sentence[max(0, figure.start - 12) : figure.end + 14]))


def is_period(sentence: str, figure: Figure) -> bool:
    """A next step may also give the dates to fetch."""
    return isinstance(figure, Moment) or is_span(sentence, figure)


def without_figures(text: str, parties: set[str], *, spans: bool = False) -> tuple[str, list[str]]:
    """The sentences that hold no figure or date and name only these parties, and what is wrong with the others."""
    kept, faults = [], []
    for sentence in sentences_in(text):
        typed = (figure for figure in figures_in(sentence) if not (spans and is_span(sentence, figure)))
        written = [match[0] for match in REFERENCE.finditer(sentence)] + [sentence[f.start : f.end] for f in typed]
        if written:
            faults.append(f'holds a figure or a date ("{written[0]}")')
        elif strangers := handles_in(sentence) - parties:
            faults.append(f"names {' '.join(sorted(strangers))}, whom no cited row has")
        else:
            kept.append(sentence)
    return "".join(kept).strip(), list(dict.fromkeys(faults))
