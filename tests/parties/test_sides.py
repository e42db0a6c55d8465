"""Sides that have only a name or a masked number, and payments seen from either end."""

from tests.imports.files import ANN, counts, done, text
from tests.parties.state import found, listed, one, people, statement, suggested, undo
from tests.support.client import record

A, B, C = "9990000000000001", "9990000000000002", "9990000000000003"


def totals(case, **query):
    table = case.get("/transfers/totals", **query)
    name = {handle: party["name"] for handle, party in table["parties"].items()}.get
    return sorted(
        (name(c["personAccount"]), name(c["otherAccount"]) or "", float(c["received"]), float(c["paid"]))
        for c in (row["cells"] for row in table["rows"])
    )


def sums(case, handle):
    rows = totals(case, subjects=handle)
    return sum(row[2] for row in rows), sum(row[3] for row in rows)


def test_a_payment_to_a_name_goes_to_that_name_and_not_to_cash(case):
    statement(case, (A, "甲", 4, -90000, "", "虚构丙"), (A, "甲", 5, -1000, "", "虚构丙"), (A, "甲", 9, -2000, "", ""))
    assert totals(case) == [("甲", "", 0, 2000), ("甲", "虚构丙", 0, 91000)]
    assert sums(case, one(case, "虚构丙", "person")) == (91000, 0)


def test_two_names_behind_one_mask_are_two_parties(case):
    statement(case, *[(A, "甲", 2, -50, "9991******0100", name) for name in ("商户一", "商户二", "商户一")])
    case.add_calls([record(ANN, "139****2222", "2024-01-02 09:05:07", other_name=name) for name in ("李四", "王五")])
    assert totals(case) == [("甲", "商户一", 0, 100), ("甲", "商户二", 0, 50)]
    assert [each["name"] for each in found(case, "2222", "phone")] == ["李四", "王五"]
    assert suggested(case) == []


def test_a_name_is_one_party_within_a_holder_and_a_suggestion_beyond(case):
    statement(case, (A, "甲", 1, -1, "", "远山"), (B, "甲", 2, -2, "", "远山"), (C, "丙", 3, -3, "", "远山"))
    assert len(found(case, "远山", "person")) == 3
    receipt = people(case, listed("甲", account=f"{A}、{B}"))
    assert [len(each["holds"]) for each in found(case, "远山", "person")] == [2, 1]
    assert suggested(case) == [(["远山", "远山"], ["name"])]
    undo(case, receipt)
    assert len(found(case, "远山", "person")) == 3


def test_a_mask_that_fits_a_whole_number_is_suggested_unless_the_names_differ(case):
    statement(case, (A, "甲", 1, -1, "9990****0002", "*乙"), (A, "甲", 2, -1, "9990****0003", "丁"))
    statement(case, (B, "虚构乙", 20, 5, "", ""), (C, "丙", 20, 5, "", ""))
    (suggestion,) = case.get("/party-suggestions")["records"]
    assert suggestion["reasons"] == [f"The masked number 9990****0002 fits {B}."]
    case.post("/party-suggestions/dismiss", handles=[each["handle"] for each in suggestion["parties"]])
    assert suggested(case) == []


def test_a_file_that_adds_the_names_still_overlaps_one_without(case):
    rows = [(A, "", 1, -1, "", "远山"), (A, "", 2, -2, "9991****0100", "商户"), ("9990****1222", "甲", 3, -3, B, "")]
    statement(case, *[(row[0], "", *row[2:5], "") for row in rows])
    assert counts(statement(case, *rows)) == (0, 3, 0)
    assert counts(statement(case, (A, "", 1, -1, "", "近水"))) == (1, 0, 0)


def test_a_payment_counts_for_its_payer_and_its_payee(case):
    rows = [[A, "甲", B, "乙", "2024-03-01 10:00:00", 1000], [B, "乙", A, "甲", "2024-03-02 10:00:00", 300]]
    rows += [[C, "丙", A, "甲", "2024-03-03 10:00:00", 5000]]
    done(
        case, text([["付款账号", "付款户名", "收款账号", "收款户名", "交易时间", "交易金额"], *rows]), kind="transfers"
    )
    person = one(case, "甲", "person")
    assert sums(case, person) == (5300, 1000)
    assert [row for row in totals(case) if row[0] == "甲"] == [("甲", "丙", 5000, 0), ("甲", "乙", 300, 1000)]
    for row in case.get("/transfers/totals", subjects=person)["rows"]:
        opened = case.post("/evidence", source=row["cellSources"]["received"])["records"]
        assert sum(float(record["cells"]["amount"]) for record in opened) == float(row["cells"]["received"])
        assert [case.post("/evidence", source=record["source"])["total"] for record in opened] == [1]
    assert case.get("/transfers/records")["total"] == 3


def test_a_payment_on_both_statements_counts_once_for_each_end(case):
    statement(case, (A, "甲", 1, -700, B, "乙"), (A, "甲", 1, -700, B, "乙"), (A, "甲", 20, -700, B, "乙"))
    payer, payee = one(case, A, "account"), one(case, B, "account")
    assert sums(case, payee) == (2100, 0)
    # The payee's bank books two of them later, one without saying from whom. Its statement ends before the third.
    theirs = statement(case, (B, "乙", "2024-03-01 10:05:09", 700, "", ""), (B, "乙", 3, 700, A, "甲"))
    assert (sums(case, payer), sums(case, payee)) == ((0, 2100), (2100, 0))
    undo(case, theirs)
    assert sums(case, payee) == (2100, 0)


def test_joining_a_name_to_its_statement_does_not_count_a_payment_twice(case):
    statement(case, (A, "甲", 1, -700, "", "乙"))
    statement(case, (B, "乙", 2, 700, A, "甲"))
    joined = case.post("/parties/join", handles=[each["handle"] for each in found(case, "乙", "person")])
    assert (sums(case, joined["handle"]), sums(case, one(case, A, "account"))) == ((700, 0), (0, 700))
