"""Which stored records repeat a call in the other side's log, so that a figure that counts it once opens it once."""

from typing import Any

import numpy as np

from casewise.analysis.traffic import second_sightings
from casewise.db.rollup import blocks
from casewise.db.scope import CaseScope
from casewise.domain.precision import HAS_TIME

KEY = ("import_no", "sheet", "row_no", "own")


def condition(case: CaseScope, among: tuple[str, dict[str, Any]]) -> tuple[str, dict[str, Any]]:
    """True of the repeats. `among` is the `from` and `where` of the records that were compared with each other."""
    sql, params = among
    found = case.rows(
        f"""
        select import_no, sheet, row_no, own, other, direction, is_text, not ({HAS_TIME}) as day_only,
               floor(date_part('epoch', started_at at time zone %(zone)s))::int8 as local
        {sql} and other = any(%(subjects)s::int[]) order by own, other, started_at
        """,
        **params | {"zone": case.timezone, "subjects": list(blocks.load_coverage(case))},
    )
    arrays = {name: np.array([row[name] for row in found], np.int64) for name in ("own", "other", "local", "direction")}
    flags = {name: np.array([row[name] for row in found], bool) for name in ("is_text", "day_only")}
    unused = np.zeros(len(found), np.int64)
    repeated = second_sightings(blocks.Calls(**arrays, **flags, month=unused, duration=unused))
    lists = {f"repeated_{name}": [found[at][name] for at in np.flatnonzero(repeated)] for name in KEY}
    arguments = ", ".join(f"%({name})s::int[]" for name in lists)
    return f"exists (select from unnest({arguments}) r (i, s, n, o) where (i, s, n, o) = ({', '.join(KEY)}))", lists
