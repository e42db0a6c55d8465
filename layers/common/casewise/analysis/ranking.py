"""Search in Chinese and English over any table with `body` and `search` columns (sql/004_search.sql).

Chinese is matched by pairs of characters, other words by their English stem, and passages are ranked by BM25.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from casewise.db.scope import Db, Record
from casewise.domain.handles import fold

CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U000323af"
LETTER = rf"[^\W\d_{CJK}]"
TOKEN = re.compile(rf"(?P<cjk>[{CJK}]+)|(?P<number>\d+)|{LETTER}+")
BREAKS = re.compile(rf"(?<=\d)[ ,-](?=\d)|(?<=[{CJK}]) (?=[{CJK}])")
LONG_NUMBER = 7
SATURATION, LENGTH_WEIGHT, USUAL_LENGTH = 1.2, 0.75, 400


@dataclass(frozen=True)
class Term:
    """`needles` narrow the rows and `pattern` finds occurrences, which must have the `stem` if there is one."""

    needles: list[str]
    pattern: re.Pattern[str]
    stem: str | None = None


def form(text: str) -> str:
    """Text as it is matched: folded, and with grouped digits and broken Chinese lines joined."""
    return BREAKS.sub("", fold(text))


def _exactly(token: str) -> Term:
    """A long number may follow a country code, and Chinese has no word breaks. All else stands alone."""
    short = token.isdigit() and len(token) < LONG_NUMBER
    edge = r"\d" if short else LETTER if re.match(LETTER, token) else None
    return Term([token], re.compile(f"(?<!{edge}){token}(?!{edge})" if edge else token))


def _stems(db: Db, words: set[str]) -> dict[str, str | None]:
    """None for a stop word."""
    sql = "select word, (ts_lexize('english_stem', word))[1] as stem from unnest(%(words)s::text[]) word"
    return {row["word"]: row["stem"] for row in db.rows(sql, words=list(words))} if words else {}


def terms_of(db: Db, query: str) -> list[Term]:
    exact: set[str] = set()
    words: set[str] = set()
    for token in (token for piece in query.split() for token in TOKEN.finditer(form(piece))):
        if token["cjk"]:
            exact |= {token[0][i : i + 2] for i in range(max(len(token[0]) - 1, 1))}
        else:
            (exact if token["number"] else words).add(token[0])
    exact |= {number for number in re.findall(r"\d+", form(query)) if len(number) >= LONG_NUMBER}
    stems = _stems(db, words)
    terms = [_exactly(text) for text in sorted(exact)]
    if not terms and not any(stems.values()):
        # A name can be a stop word, such as Will or He.
        return [_exactly(word) for word in sorted(words)]
    for stem, word in sorted({stem: word for word, stem in stems.items() if stem}.items()):
        # The stem of "companies" is "compani", which "company" does not start with.
        start = stem.removesuffix("i") or stem
        while not word.startswith(start):
            start = start[:-1]
        terms.append(Term([start], re.compile(f"(?<!{LETTER}){re.escape(start)}{LETTER}*"), stem))
    return terms


def ranked(
    db: Db, terms: Sequence[Term], rows: str, read: Callable[[list[str]], list[str]] = list, /, **params: Any
) -> list[Record]:
    """The rows of the query `rows` that match any term, best first. `read` may change the bodies first."""
    # The database's `lower` may know only ASCII.
    spellings = {
        "".join(c.lower() if c.isascii() else c for c in re.sub(r"[\s,.()/_·-]", "", spelling))
        for term in terms
        for needle in term.needles
        for spelling in (needle, needle.title(), needle.upper())
    }
    patterns = ["%" + re.sub(r"[\\%_]", r"\\\g<0>", spelling) + "%" for spelling in spellings]
    counted, found = db.batch(
        (f"select count(*) from ({rows}) as corpus", params),
        (f"select * from ({rows}) as corpus where search like any(%(like)s::text[])", params | {"like": patterns}),
    )
    texts, scores = [form(text) for text in read([row["body"] for row in found])], [0.0] * len(found)
    for term in terms:
        matches = [term.pattern.findall(text) for text in texts]
        if term.stem:
            stems = _stems(db, {match for each in matches for match in each})
            matches = [[match for match in each if stems[match] == term.stem] for each in matches]
        holding = sum(map(bool, matches))
        rarity = math.log(1 + (counted[0]["count"] - holding + 0.5) / (holding + 0.5))
        for i, each in enumerate(matches):
            length = 1 - LENGTH_WEIGHT + LENGTH_WEIGHT * len(texts[i]) / USUAL_LENGTH
            scores[i] += rarity * len(each) / (len(each) + SATURATION * length)
    return [found[i] for i in sorted(range(len(found)), key=lambda i: -scores[i]) if scores[i] > 0]
