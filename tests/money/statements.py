"""Statements written as lines, and what a case makes of them."""

from decimal import Decimal
from pathlib import Path

from tests.imports.files import done

CARD, OTHER = "9990000000001222", "9990000000000002"


def sample(name):
    return Path(__file__).with_name("samples").joinpath(f"{name}.csv").read_bytes()


def content(*lines):
    return "\n".join(lines).encode()


def imported(case, *lines, **options):
    receipt = done(case, lines[0] if isinstance(lines[0], bytes) else content(*lines), kind="transfers", **options)
    assert receipt["problems"] == []
    return receipt


def entries(case, *more):
    """Each stored entry as own side, other side and amount. A side is its number, its name, or both."""
    rows = case.scope.rows(
        f"""
        select concat_ws(' ', nullif(a.number, ''), p.name) as own,
               concat_ws(' ', nullif(b.number, ''), q.name) as other,
               {", ".join(["amount", *more])}
        from transfer t join account a on a.no = own left join person p on p.no = a.person_no
        left join account b on b.no = other left join person q on q.no = b.person_no
        order by import_no, sheet, row_no
        """
    )
    return [tuple(row.values()) for row in rows]


def moved(case, **query):
    """What the case's accounts received and paid in all, as the totals show it."""
    rows = case.get("/transfers/totals", limit=100, **query)["rows"]
    return tuple(sum(Decimal(row["cells"][name]) for row in rows) for name in ("received", "paid"))


def payments(case, view="payment"):
    return case.scope.values(f"select amount from {view} order by booked_at, amount")
