"""The rollup: a case's calls packed as arrays, so that an analysis reads megabytes and not a million rows.

`call_block` holds every record, by import and month. `pair_rollup` holds each pair's calls per month. Both are split
into shards by own number, so that a filter on subjects reads little and an import rewrites little.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import NDArray

from casewise.db.scope import CaseScope
from casewise.domain.months import month_of

SHARDS = 16
SLICE = 250_000
DAY = 86_400
EPOCH = date(1970, 1, 1)
OUTGOING, INCOMING = 1, 2
Array = NDArray[Any]
PACKED = np.dtype(
    [("own", ">i4"), ("other", ">i4"), ("local", ">i8"), ("duration", ">i4"), ("direction", ">i2"), ("is_text", "?")]
)


@dataclass(frozen=True)
class Calls:
    """Calls and texts in no particular order. `local` is seconds since 1970 on the case's wall clock."""

    own: Array
    other: Array
    local: Array
    month: Array
    duration: Array  # -1 where the record has none
    direction: Array  # 0 where the record has none
    is_text: Array

    def __len__(self) -> int:
        return len(self.own)

    def where(self, selection: Array) -> "Calls":
        return Calls(*(values[selection] for values in vars(self).values()))


@dataclass(frozen=True)
class PairMonths:
    """Calls per pair and month. Pair `i` owns the next `sizes[i]` entries of `months` and `counts`, oldest first."""

    pairs: Array
    sizes: Array
    months: Array
    counts: Array


STORED = {"pairs": "<i8", "sizes": "<u2", "months": "<i2", "counts": "<i4"}


def pair_key(own: Array, other: Array) -> Array:
    return np.asarray(own.astype(np.int64) << 32 | other)


def split_key(pairs: Array) -> tuple[Array, Array]:
    return pairs >> 32, pairs & 0xFFFFFFFF


def group_starts(*keys: Array) -> Array:
    """Where each stretch of equal keys begins."""
    changed = np.zeros(len(keys[0]), bool)
    changed[:1] = True
    for key in keys:
        changed[1:] |= key[1:] != key[:-1]
    return np.flatnonzero(changed)


def tally(pairs: Array, months: Array, counts: Array) -> PairMonths:
    """Sums entries that come in any order."""
    order = np.lexsort((months, pairs))
    pairs, months = pairs[order], months[order]
    cells = group_starts(pairs, months)
    firsts = group_starts(pairs[cells])
    sizes = np.diff(firsts, append=len(cells))
    return PairMonths(pairs[cells[firsts]], sizes, months[cells], np.add.reduceat(counts[order], cells))


def count_calls(calls: Calls) -> PairMonths:
    voice = ~calls.is_text
    return tally(pair_key(calls.own[voice], calls.other[voice]), calls.month[voice], np.ones(voice.sum(), np.int32))


def _shards(owns: Collection[int] | None) -> list[int]:
    return list(range(SHARDS)) if owns is None else sorted({own % SHARDS for own in owns})


def _unpack(case: CaseScope, shards: list[int], first: int, last: int) -> Calls:
    blocks = case.rows(
        """
        select month, calls from call_block
        where case_id = %(case_id)s and shard = any(%(shards)s) and month between %(first)s and %(last)s
        """,
        shards=shards,
        first=first,
        last=last,
    )
    packed = np.frombuffer(b"".join(block["calls"] for block in blocks), PACKED)
    month = np.repeat(
        np.array([block["month"] for block in blocks], np.int32),
        [len(block["calls"]) // PACKED.itemsize for block in blocks],
    )
    columns = {name: packed[name].astype(PACKED[name].newbyteorder("=")) for name in PACKED.names or ()}
    return Calls(month=month, **columns)


def load_calls(
    case: CaseScope, owns: Collection[int] | None = None, start: date | None = None, end: date | None = None
) -> Calls:
    """The records of these own numbers, or of all, between two days that both count."""
    calls = _unpack(case, _shards(owns), month_of(start or date.min), month_of(end or date.max))
    keep = np.ones(len(calls), bool) if owns is None else np.isin(calls.own, list(owns))
    if start:
        keep &= calls.local >= (start - EPOCH).days * DAY
    if end:
        keep &= calls.local < ((end - EPOCH).days + 1) * DAY
    return calls if keep.all() else calls.where(keep)


def load_pair_months(case: CaseScope, owns: Collection[int] | None = None) -> PairMonths:
    """Every pair of the shards that hold these own numbers. The caller leaves out the shards' other subjects."""
    rows = case.rows(
        "select pairs, sizes, months, counts from pair_rollup where case_id = %(case_id)s and shard = any(%(shards)s)",
        shards=_shards(owns),
    )
    return PairMonths(*(np.frombuffer(b"".join(row[name] for row in rows), kind) for name, kind in STORED.items()))


def load_coverage(case: CaseScope, owns: Collection[int] | None = None) -> dict[int, list[int]]:
    """For each own number, the months in which it has any record, a text included."""
    blobs = case.values(
        "select coverage from pair_rollup where case_id = %(case_id)s and shard = any(%(shards)s)", shards=_shards(owns)
    )
    covered: dict[int, list[int]] = {}
    for own, month in np.frombuffer(b"".join(blobs), "<i4").reshape(-1, 2).tolist():
        covered.setdefault(own, []).append(month)
    return covered if owns is None else {own: covered[own] for own in owns if own in covered}


def refresh(case: CaseScope, import_nos: Iterable[int]) -> None:
    """Brings the rollup in line with these imports' rows. Call it in the transaction that added or removed them."""
    nos = list(import_nos)
    gone = case.values(
        "delete from call_block where case_id = %(case_id)s and import_no = any(%(nos)s) returning shard", nos=nos
    )
    # Expecting a handful of rows, the planner would sort millions where it could hash a few hundred groups.
    case.connection.execute("set local enable_sort = off")
    packed = case.values(
        f"""
        insert into call_block (case_id, shard, month, import_no, calls)
        select %(case_id)s, own %% {SHARDS},
               (date_part('year', local) - 1970) * 12 + date_part('month', local) - 1, import_no,
               string_agg(int4send(own) || int4send(other) || int8send(floor(date_part('epoch', local))::bigint)
                          || int4send(coalesce(duration, -1)) || int2send(direction) || boolsend(is_text), '')
        from (
            select *, started_at at time zone %(zone)s as local from call_record
            where case_id = %(case_id)s and import_no = any(%(nos)s) offset 0
        ) as calls
        group by 2, 3, 4
        returning shard
        """,
        nos=nos,
        zone=case.timezone,
    )
    case.connection.execute("set local enable_sort to default")
    for shard in {*gone, *packed}:
        _rebuild(case, shard)


def _merged(parts: list[tuple[int, Array, Array]]) -> PairMonths:
    """Sums (month, keys, counts) parts, and empties the list to free them."""
    months = np.repeat(np.array([part[0] for part in parts], np.int16), [len(part[1]) for part in parts])
    keys = np.concatenate([np.empty(0, np.int64), *(part[1] for part in parts)])
    counts = np.concatenate([np.empty(0, np.int32), *(part[2] for part in parts)], dtype=np.int32)
    parts.clear()
    return tally(keys, months, counts)


def _rebuild(case: CaseScope, shard: int) -> None:
    """Reads the shard in slices, as one subject may have millions of calls."""
    slices = case.connection.cursor(binary=True).stream(
        """
        select month, substring(calls from start for %(size)s) as calls
        from call_block, generate_series(1, length(calls), %(size)s) as start
        where case_id = %(case_id)s and shard = %(shard)s
        """,
        {"case_id": case.id, "shard": shard, "size": SLICE * PACKED.itemsize},
    )
    pairs, owns = [], []
    for block in slices:
        packed = np.frombuffer(block["calls"], PACKED)
        voice = packed[~packed["is_text"]]
        pairs.append((block["month"], *np.unique(pair_key(voice["own"], voice["other"]), return_counts=True)))
        owns.append((block["month"], *np.unique(packed["own"].astype(np.int32), return_counts=True)))
    counted, covered = _merged(pairs), _merged(owns)
    case.rows(
        """
        insert into pair_rollup
        values (%(case_id)s, %(shard)s, %(pairs)s, %(sizes)s, %(months)s, %(counts)s, %(coverage)s)
        on conflict (case_id, shard) do update
        set (pairs, sizes, months, counts, coverage)
          = (excluded.pairs, excluded.sizes, excluded.months, excluded.counts, excluded.coverage)
        """,
        shard=shard,
        coverage=np.column_stack([np.repeat(covered.pairs, covered.sizes), covered.months]).astype("<i4").tobytes(),
        **{name: getattr(counted, name).astype(kind).tobytes() for name, kind in STORED.items()},
    )
