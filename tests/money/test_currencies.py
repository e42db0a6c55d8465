from casewise.db.agent_sql import gate
from tests.money.statements import CARD, OTHER, entries, imported, payments, sample

TITLES = "交易日期,币种,金额,余额,对方账号"
ROWS = [
    f"2024-01-02,{currency},-{amount},0,{OTHER}" for currency, amount in (("人民币", 5), ("美元", 70), ("HKD", 900))
]


def test_each_currency_has_totals_of_its_own_that_open_its_own_records(case):
    receipt = imported(case, TITLES, *ROWS, owner=CARD)
    assert not any("balance" in note for note in receipt["notes"])
    for by in ("counterparty", "month"):
        rows = case.get("/transfers/totals", by=by)["rows"]
        expected = [("CNY", "5.00"), ("HKD", "900.00"), ("USD", "70.00")]
        assert [(row["cells"]["currency"], row["cells"]["paid"]) for row in rows] == expected
        opened = [case.post("/evidence", source=row["cellSources"]["paid"])["records"] for row in rows]
        assert [(only["cells"]["currency"], only["cells"]["amount"]) for (only,) in opened] == expected


def test_the_graph_and_the_signals_add_only_the_cases_currency(case):
    imported(case, TITLES, *ROWS, owner=CARD)
    rows = case.get("/graph/neighbours")["rows"]
    assert {row["cells"]["paid"] for row in rows} <= {"5.00", "0"}
    opened = [case.post("/evidence", source=row["cellSources"]["paid"])["total"] for row in rows]
    assert (sum(opened), payments(case), payments(case, "movement")) == (1, [5], [5, 70, 900])


def test_a_currency_is_also_read_from_an_amount_a_title_or_a_heading(case):
    imported(case, "交易日期,金额", "2024-01-02,-$5", "2024-01-03,-¥5", "2024-01-04,-5 EUR", owner=CARD)
    imported(case, "交易日期,金额(港币)", "2024-01-02,-$5", owner=CARD)
    imported(case, "币　　种：,日元", "交易日期,金额", "2024-01-02,-¥5", owner=CARD)
    assert [row[3] for row in entries(case, "currency")] == ["USD", "", "EUR", "HKD", "JPY"]


def test_entries_that_are_in_no_total_are_listed_by_their_nature(case):
    imported(case, sample("wallet-wechat"))

    def listed(**query):
        return [
            (row["cells"]["amount"], row["cells"]["nature"]) for row in case.get("/transfers/records", **query)["rows"]
        ]

    assert listed(sort="nature") == [("26.00", None), ("8800.00", None)]
    assert listed(nature="own") + listed(nature="closed") == [
        ("5000.00", "本人账户间划转"),
        ("300.00", "已关闭或已退回"),
    ]


def test_no_sum_of_amounts_in_a_models_sql_mixes_currencies(case):
    imported(case, TITLES, *ROWS, owner=CARD)
    query = "select foreign_currency, sum(amount), sum(foreign_amount) from transfers where own = '[A1]' group by 1"
    rows = gate.run(case.scope, ["trans"], f"{query} order by 1").rows
    assert rows == [["HKD", None, "-900.00"], ["USD", None, "-70.00"], [None, "-5.00", None]]
