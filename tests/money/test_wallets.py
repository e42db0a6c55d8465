import pytest

from tests.imports.files import counts, done
from tests.money.statements import CARD, content, entries, imported, moved, payments, sample

WECHAT = ["微信昵称：[青禾]", "交易时间,交易类型,交易对方,商品,收/支,金额(元),支付方式,当前状态,商户单号,备注"]
ALIPAY = ["支付宝账户：jia@example.org", "交易时间,交易分类,交易对方,商品说明,收/支,金额,收/付款方式,交易状态"]
BANK = "交易时间,摘要,金额,对方户名"


@pytest.mark.parametrize("wallet_first", [True, False])
def test_a_wallets_payment_that_its_card_shows_too_counts_once(case, wallet_first):
    rows = [
        "2024-03-08 11:10:00,零钱提现,5000,财付通",
        "2024-03-12 12:01:11,消费,-26,财付通",
        "2024-03-12 19:00:00,消费,-26,虚构书店",
    ]
    files = [((sample("wallet-wechat"),), {}), ((BANK, *rows), {"owner": CARD})]
    receipts = [imported(case, *lines, **options) for lines, options in files[:: 1 if wallet_first else -1]]
    assert (moved(case), payments(case)) == ((8800, 52), [26, 26, 8800])
    (card,) = case.scope.values("select no from account where number = %(number)s", number=CARD)
    assert case.scope.values("select payee from movement where nature = 'own'") == [card]

    case.post(f"/imports/{receipts[0 if wallet_first else 1]['id']}/undo")
    assert moved(case) == (5000, 52)


def test_another_persons_card_is_no_echo(case):
    imported(case, sample("wallet-wechat"))
    imported(case, BANK, "2024-03-12 12:01:11,消费,-26,财付通", owner="9990000000009999")
    assert payments(case) == [26, 26, 8800]


def test_a_withdrawal_reaches_the_card_less_its_fee(case):
    imported(case, *WECHAT, "2024-03-08 23:30:00,零钱提现,虚构银行(1222),/,/,¥100.10,虚构银行,提现已到账,/,服务费¥0.10")
    imported(case, BANK, "2024-03-09,入账,+100,财付通", owner=CARD)
    assert payments(case) == []


def test_a_closed_order_and_its_refunds_are_in_no_total_and_a_part_refund_is(case):
    imported(
        case,
        *ALIPAY,
        "2024-03-06 10:00:00,退款,虚构店,退款-鞋,不计收支,30,余额,退款成功",
        "2024-03-05 10:00:00,服饰,虚构店,鞋,支出,100,余额,交易成功",
        "2024-03-04 10:00:00,退款,虚构铺,退款-书,不计收支,20,余额,退款成功",
        "2024-03-03 10:00:00,退款,虚构铺,退款-书,不计收支,60,余额,退款成功",
        "2024-03-02 10:00:00,文化,虚构铺,书,支出,80,余额,交易关闭",
        "2024-03-01 10:00:00,文化,虚构馆,票,不计收支,7,,交易关闭",
    )
    assert [row[3] for row in entries(case, "nature")] == ["refund", None, "refund", "refund", "closed", "closed"]
    assert (moved(case), payments(case)) == ((30, 100), [100])


def test_a_payers_remark_cannot_take_a_transfer_out_of_the_totals(case):
    remarks = ["退款", "零钱提现", "冲正"]
    rows = [f"2024-03-0{n} 10:00:00,转账,🌸,{text},收入,¥{n},/,已存入零钱,/,/" for n, text in enumerate(remarks, 1)]
    rows += [
        "2024-03-05 10:00:00,转账,🌸,/,支出,¥1,零钱,对方已退还,/,/",
        "2024-03-06 10:00:00,转账-退款,/,/,收入,¥1,零钱,已全额退款,/,/",
    ]
    imported(case, *WECHAT, *rows)
    assert (moved(case), payments(case), entries(case)[0][1]) == ((6, 0), [1, 2, 3], "「🌸」")


def test_a_payment_that_its_holder_marked_as_neither_way_is_not_guessed(case):
    rows = [f"2024-03-01 10:00:00,转账红包,虚构乙,转账,{way},9,余额,交易成功" for way in ("收入", "不计收支")]
    assert counts(done(case, content(*ALIPAY, *rows), kind="transfers")) == (1, 0, 1)


@pytest.mark.parametrize("order", [1, -1])
def test_a_shops_bill_its_wallet_and_their_card_count_a_payment_once(case, order):
    shop = [
        "美团用户名：[qinghe]",
        "交易创建时间,交易类型,订单标题,收/支,支付方式,实付金额,商家单号",
        "2024-03-12 12:00:00,支付,虚构面馆,支出,微信支付,26,1",
        "2024-03-12 12:03:00,支付,虚构茶铺,支出,微信支付,26,2",
        "2024-03-13 12:00:00,支付,虚构茶铺,支出,微信支付,40,3",
    ]
    wallet = [
        *WECHAT,
        "2024-03-12 12:00:20,商户消费,美团平台商户,订单,支出,26,虚构银行(1222),支付成功,1,/",
        "2024-03-13 12:00:20,转账,远山,/,支出,40,零钱,对方已收钱,/,/",
    ]
    files = [(shop, {}), (wallet, {}), ([BANK, "2024-03-12 12:00:21,消费,-26,财付通"], {"owner": CARD})]
    receipts = [imported(case, *lines, **options) for lines, options in files[::order]]
    assert payments(case) == [26, 26, 40, 40]
    assert case.scope.values("select count(*) from transfer where echo_in is not null") == [2]

    case.post(f"/imports/{receipts[1]['id']}/undo")
    assert case.scope.values("select count(*) from transfer where card = 'wallet' and echo_in is null") == [3]


def test_a_red_packet_for_a_group_goes_to_nobody_in_particular(case):
    imported(case, *WECHAT, "2024-03-12 12:00:20,微信红包（群红包）,发出群红包,/,支出,88,零钱,支付成功,/,/")
    assert entries(case) == [("青禾", "", -88)]
