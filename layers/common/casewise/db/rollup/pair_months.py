"""Each pair's calls per month, stored three ways so that every summary reads little.

`pair_rollup` has a shard's cells in the order of their months, so a period is one slice. `subject_rollup` has those of
one own number, and `pair_leaders` those of the few pairs that head the unfiltered summary, whatever its shortest run.
"""

from collections.abc import Collection
from datetime import date
from itertools import pairwise

import numpy as np

from casewise.db.rollup.month_runs import PAIR_SHIFT, Array, Entries, group_starts, leaders
from casewise.db.scope import CaseScope, Keyed, Record
from casewise.domain.months import month_of

LEADERS = 200
NUMBER, CELL = np.dtype("<i4"), np.dtype("<i8")
OF_PERIOD = Keyed("""
    select owns, others,
           substring(cells from start + 1 for starts[width_bucket(%(last)s::int, months) + 1] - start) as cells
    from pair_rollup, lateral (select starts[width_bucket(%(first)s::int - 1, months) + 1] as start) as slice
    where case_id = %(case_id)s
""")
OF_SUBJECTS = Keyed("""
    select found.* from unnest((select %(owns)s::int[])) wanted, lateral (
        select owns, others, cells from subject_rollup where case_id = %(case_id)s and own = wanted limit 1
    ) found
""")


def _stored(entries: Entries) -> dict[str, bytes]:
    firsts = group_starts(entries.own)
    owns = np.column_stack([entries.own[firsts], np.diff(firsts, append=len(entries.own))])
    return {
        "owns": owns.astype(NUMBER).tobytes(),
        "others": entries.other.astype(NUMBER).tobytes(),
        "cells": entries.cells.astype(CELL).tobytes(),
    }


def _joined(rows: list[Record]) -> Entries:
    owns, others = (np.frombuffer(b"".join(row[name] for row in rows), NUMBER) for name in ("owns", "others"))
    cells = np.empty(sum(len(row["cells"]) for row in rows) // CELL.itemsize, np.int64)
    at = pairs = 0
    for row in rows:
        stored = np.frombuffer(row["cells"], CELL)
        # Each month is in order already, and the stable sort only merges them.
        np.add(stored, pairs << PAIR_SHIFT, out=cells[at : at + len(stored)]).sort(kind="stable")
        at, pairs = at + len(stored), pairs + len(row["others"]) // NUMBER.itemsize
    return Entries(np.repeat(owns[::2], owns[1::2]), others, cells)


def load(
    case: CaseScope, owns: Collection[int] | None = None, start: date | None = None, end: date | None = None
) -> Entries:
    """The whole months that these days touch, for these own numbers or for all."""
    first, last = month_of(start or date.min), month_of(end or date.max)
    if owns is None:
        return _joined(case.rows(OF_PERIOD, first=first, last=last))
    entries = _joined(case.rows(OF_SUBJECTS, owns=list(owns)))
    return entries.where((entries.months >= first) & (entries.months <= last)) if start or end else entries


def load_leaders(case: CaseScope) -> tuple[Entries, list[int]]:
    """Holds the top LEADERS for any shortest run. The list has the number of pairs for each, from 1 up."""
    rows = case.rows(Keyed("select owns, others, cells, totals from pair_leaders where case_id = %(case_id)s"))
    return _joined(rows), rows[0]["totals"] if rows else []


def store_shard(case: CaseScope, shard: int, entries: Entries, coverage: bytes) -> None:
    months = entries.months
    order = np.argsort(months.astype(np.int16), kind="stable")
    starts = group_starts(months[order])
    subjects = _by_subject(entries)
    case.batch(
        ("delete from pair_rollup where case_id = %(case_id)s and shard = %(shard)s", {"shard": shard}),
        (
            """
            insert into pair_rollup
            values (%(case_id)s, %(shard)s, %(owns)s, %(others)s, %(cells)s, %(months)s, %(starts)s, %(coverage)s)
            """,
            _stored(Entries(entries.own, entries.other, entries.cells[order]))
            | {"shard": shard, "coverage": coverage, "months": months[order[starts]].tolist()}
            | {"starts": (np.append(starts, len(order)) * CELL.itemsize).tolist()},
        ),
        (
            """
            insert into subject_rollup select %(case_id)s, %(shard)s, *
            from unnest(%(own)b::int[], %(owns)b::bytea[], %(others)b::bytea[], %(cells)b::bytea[])
            """,
            {"shard": shard} | subjects,
        ),
    )


def _by_subject(entries: Entries) -> dict[str, list[int] | list[bytes]]:
    """The columns of a row for each own number. A file that counts for both parties can have a million."""
    firsts = group_starts(entries.own)
    pair = entries.pair
    alone = entries.cells - (firsts[firsts.searchsorted(pair, "right") - 1] << PAIR_SHIFT)
    whole = _stored(Entries(entries.own, entries.other, alone))

    def cut(name: str, starts: Array) -> list[bytes]:
        edges = [*starts.tolist(), None]
        return [whole[name][begin:end] for begin, end in pairwise(edges)]

    return {
        "own": entries.own[firsts].tolist(),
        "owns": cut("owns", np.arange(len(firsts)) * 2 * NUMBER.itemsize),
        "others": cut("others", firsts * NUMBER.itemsize),
        "cells": cut("cells", pair.searchsorted(firsts) * CELL.itemsize),
    }


def store_leaders(case: CaseScope) -> None:
    entries = load(case)
    pairs, totals = leaders(entries, LEADERS)
    case.batch(
        ("delete from pair_leaders where case_id = %(case_id)s", {}),
        (
            "insert into pair_leaders values (%(case_id)s, %(owns)s, %(others)s, %(cells)s, %(totals)s)",
            _stored(entries.of_pairs(pairs)) | {"totals": totals},
        ),
    )
