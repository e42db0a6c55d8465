"""Files about people, and all that a case shows of its parties."""

from casewise.domain.party_types import HELD_TYPES, PERSON
from casewise.imports.locks import changing
from casewise.parties.derive import derive
from tests.imports.files import done, text
from tests.support.client import ok

STATEMENT = ["交易卡号", "交易户名", "交易时间", "交易金额", "对方账号", "对方户名"]
LIST = ["姓名", "身份证号", "手机号码", "银行账号", "关系人", "关系", "标签"]


def statement(case, *rows):
    """Each row is the card, its holder, a day of March 2024 or a time, an amount, the other account and its name."""
    dated = [
        [*row[:2], f"2024-03-{row[2]:02} 10:00:07" if isinstance(row[2], int) else row[2], *row[3:]] for row in rows
    ]
    return done(case, text([STATEMENT, *dated]), kind="transfers", positive="in")


def listed(name, number="", account="", id_number="", related="", relation="", tag=""):
    return [name, id_number, number, account, related, relation, tag]


def people(case, *rows):
    return done(case, text([LIST, *rows]), kind="people")


def undo(case, receipt):
    case.post(f"/imports/{receipt['id']}/undo")


def party(case, handle):
    return case.get(f"/parties/{handle}")


def change(case, handle, **fields):
    return ok(case.client.patch(f"{case.path}/parties/{handle}", json=fields))


def found(case, search, kind=None):
    return case.get("/parties", search=search, limit=100, **({"kind": kind} if kind else {}))["records"]


def one(case, search, kind):
    (only,) = found(case, search, kind)
    return only["handle"]


def held(detail):
    return [each["number"] for each in detail["holds"]]


def suggested(case):
    records = case.get("/party-suggestions")["records"]
    return [([each["name"] or each["number"] for each in one["parties"]], one["grounds"]) for one in records]


def require_as_if_derived_whole(case):
    """A change derives only what it can reach. Deriving every party must find nothing left to do."""
    tables = [*(party_type.table for party_type in (PERSON, *HELD_TYPES)), "relation", "known_name where current"]
    with changing(case.scope) as tx:
        before = [set(tx.tuples(f"select * from {table}")) for table in tables]
        derive(tx, [its.handle(no) for its in (PERSON, *HELD_TYPES) for no in tx.values(f"select no from {its.table}")])
        assert [set(tx.tuples(f"select * from {table}")) for table in tables] == before


def everything(case):
    parties = found(case, "")
    return (
        [party(case, each["handle"]) for each in parties],
        case.get("/party-suggestions", limit=100),
        [row["cells"] for row in case.get("/transfers/totals")["rows"]],
    )
