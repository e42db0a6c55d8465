from playwright.sync_api import expect

from tests.money.statements import content, imported, sample


def test_a_credit_cards_bill_asks_about_its_signs_and_shows_its_gap(app, ann):
    case = ann.new_case(language="en")
    rows = ["2024-01-02,5.00,5.00,虚构店", "2024-01-03,20.00,25.00,虚构铺", "2024-01-20,1.00,326.00,虚构店"]
    case.upload(content("信用卡账单 卡号: 9990****1222", "交易日期,金额,余额,对方户名", *rows), kind="transfers")
    app.visit(f"{case.path}/imports")
    app.button("Resolve").click()
    app.choose(app.field("Positive amounts are").locator(".n-select"), "Out")
    app.button("Read again").click()
    expect(app.dialog).to_contain_text("between row 4 (2024-01-03) and row 5 (2024-01-20): the balance is 300.00 lower")


def test_a_wallets_own_moves_are_listed_by_their_nature(app, ann):
    case = ann.new_case(language="en")
    imported(case, sample("wallet-wechat"))
    app.visit(f"{case.path}/transfers?view=each")
    expect(app.rows).to_have_count(2)
    app.choose(app.field("Nature").locator(".n-select"), "own move")
    expect(app.rows).to_have_count(1)
    expect(app.rows.first).to_contain_text("5,000")
