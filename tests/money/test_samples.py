from decimal import Decimal

from tests.imports.files import counts
from tests.money.statements import CARD, OTHER, entries, imported, moved, payments, sample


def test_a_wechat_bill_belongs_to_its_nickname_and_counts_only_real_payments(case):
    assert imported(case, sample("wallet-wechat"))["owners"] == ["青禾"]
    assert entries(case, "nature", "card", "memo") == [
        ("青禾", "远山", 8800, None, "", "转账; 转账备注:一点心意"),
        ("青禾", "虚构面馆", -26, None, "1222", "商户消费; 午餐"),
        ("青禾", "", -5000, "own", "1222", "零钱提现; 虚构银行(1222)"),
        ("青禾", "远山", -300, "closed", "", "转账; 转账备注:微信转账"),
    ]
    assert (moved(case), payments(case)) == ((8800, 26), [26, 8800])
    assert counts(imported(case, sample("wallet-wechat"))) == (0, 4, 0)


def test_an_alipay_bill_belongs_to_the_account_in_its_heading(case):
    imported(case, sample("wallet-alipay"))
    holder = "jia@example.org 虚构甲"
    assert entries(case, "nature") == [
        (holder, "yi***@example.org 虚构乙", 12000, None),
        (holder, "虚构旅行社", -4200, None),
        (holder, "", -900, "own"),
    ]
    assert moved(case) == (12000, 4200)


def test_a_masked_card_holds_a_statement_that_has_names_alone(case):
    receipt = imported(case, sample("bank-names-only"))
    assert entries(case, "cash", "balance") == [
        ("9990****1222", "虚构单位", 9000, False, 100_000),
        ("9990****1222", "虚构丙", -90_000, False, 10_000),
        ("9990****1222", "", -2000, True, 8000),
    ]
    assert not any("balance" in note for note in receipt["notes"])


def test_one_mask_with_two_names_is_two_other_sides(case):
    imported(case, sample("bank-masked"), owner=CARD)
    assert [row[1:] for row in entries(case, "memo")] == [
        ("9991******0100 虚构商户一", -50, "网上快捷支付"),
        ("9991******0100 虚构商户二", -70, "网上快捷支付"),
        ("9992******7781 虚构丁", 20_000, "跨行转账; 货款"),
    ]
    assert case.get("/transfers/totals")["total"] == 3


def test_a_row_without_a_time_is_known_to_the_day(case):
    imported(case, sample("bank-some-times-missing"), owner=CARD)
    assert [row[1:] for row in entries(case)] == [("虚构戊", 3000), ("", Decimal("1.2")), ("虚构己", -1500)]
    times = [row["cells"]["time"] for row in case.get("/transfers/records")["rows"]]
    assert times == ["2024-03-01 10:15:00", "2024-03-21", "2024-03-25"]


def test_a_list_of_payers_and_payees_counts_for_both(case):
    imported(case, sample("bank-payer-payee"))
    (person,) = case.get("/parties", search="虚构甲", kind="person")["records"]
    assert moved(case, subjects=person["handle"]) == (5300, 1000)


def test_equal_payments_on_two_pages_are_told_apart_by_their_balances(case):
    stored = [imported(case, sample(f"bank-page-{page}"))["stored"] for page in (1, 2, 2)]
    assert (stored, moved(case)) == ([1, 1, 0], (100_000, 0))


def test_an_account_and_its_name_may_share_a_cell(case):
    imported(case, sample("bank-one-cell"))
    assert entries(case, "memo") == [(f"{CARD} 虚构甲", f"{OTHER} 虚构乙", -2000, "转账; 还款")]
