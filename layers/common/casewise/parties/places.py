"""Where each place is: what files claim, and the columns that are derived from it."""

from collections.abc import Mapping
from typing import NamedTuple

from casewise.db.scope import CaseScope
from casewise.db.temporary import Temporary


class Location(NamedTuple):
    address: str | None = None
    city: str | None = None
    position: tuple[float, float] | None = None
    """Latitude and longitude in WGS-84."""


def claim(tx: CaseScope, import_no: int, locations: Mapping[str, Location], *, listed: bool) -> None:
    """`locations` is by the numbers of places that the case has. `listed` is for a table of places."""
    if not locations:
        return
    said = Temporary(tx, "located", number="text", address="text", city="text", latitude="float8", longitude="float8")
    said.add((number, its.address, its.city, *(its.position or (None, None))) for number, its in locations.items())
    claimed = tx.values(
        f"""
        insert into place_claim (case_id, place, import_no, listed, address, city, latitude, longitude)
        select case_id, no, %(no)s, %(listed)s, s.address, s.city, s.latitude, s.longitude
        from {said.name} s join place p on p.case_id = %(case_id)s and (p.number, p.qualifier) = (s.number, '')
        returning place
        """,
        no=import_no,
        listed=listed,
    )
    _derive(tx, claimed)


def withdraw(tx: CaseScope, import_no: int) -> None:
    sql = "delete from place_claim where case_id = %(case_id)s and import_no = %(no)s returning place"
    if claimed := tx.values(sql, no=import_no):
        _derive(tx, claimed)


def _derive(tx: CaseScope, nos: list[int]) -> None:
    """Each value comes from the best claim that has one: a table of places first, then the latest import."""
    best = ", ".join(
        f"(array_agg({name} order by listed desc, import_no desc) filter (where {name} is not null))[1]"
        for name in ("address", "city", "latitude", "longitude")
    )
    tx.rows(
        f"""
        update place p set (address, city, latitude, longitude) = (
            select {best} from place_claim c where (c.case_id, c.place) = (p.case_id, p.no)
        ) where case_id = %(case_id)s and no = any(%(nos)b::int[])
        """,
        nos=nos,
    )
