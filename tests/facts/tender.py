"""A small fictional case that never changes, because recorded answers quote its figures."""

from datetime import datetime, timedelta

from tests.support.client import TITLES, as_csv

NAMES = {
    "zh": ["周建国", "陈志强", "刘梅", "孙涛", "吴丽"],
    "en": ["Zhou Jianguo", "Chen Zhiqiang", "Liu Mei", "Sun Tao", "Wu Li"],
}
OFFICIAL, BUILDER, WIFE, DRIVER, CLERK = range(5)
PHONES = ["13800000001", "13912345678", "13755550002", "13600000009", "13500000007"]
ACCOUNTS = [f"622202100000000{n}017" for n in range(5)]
HANDSETS = {OFFICIAL: "490154203237518", BUILDER: "356938035643809", DRIVER: "356938035643809"}
STATEMENT = ["本方账号", "本方户名", "对方账号", "对方户名", "交易时间", "交易金额", "收付标志", "摘要"]
PAYMENTS = [
    ("2024-03-12 10:15:00", BUILDER, DRIVER, 380_000, "借款"),
    ("2024-03-13 09:40:00", DRIVER, WIFE, 369_000, "还款"),
    ("2024-03-20 14:05:00", WIFE, CLERK, 350_000, "购房款"),
    ("2024-06-18 11:30:00", BUILDER, DRIVER, 200_000, "借款"),
    ("2024-06-19 15:20:00", DRIVER, WIFE, 195_000, "还款"),
    ("2024-08-05 16:00:00", CLERK, WIFE, 1_250.50, "退款"),
]


def _calls():
    """Each call as (start, caller, callee, seconds)."""
    for n in range(96):
        pair = (OFFICIAL, WIFE) if n % 3 else (WIFE, OFFICIAL)
        yield datetime(2024, n % 8 + 1, n // 8 * 2 + 2, 12 + n % 7, n % 53), *pair, 330
    for n in range(64):
        pair = (OFFICIAL, CLERK) if n % 2 else (CLERK, OFFICIAL)
        yield datetime(2024, n % 8 + 1, n // 8 * 3 + 3, 9 + n % 3, n % 47), *pair, 45 + n
    for n in range(24):
        start = datetime(2024, n % 6 + 1, n // 6 * 6 + 5, 1, n)
        yield start, BUILDER, DRIVER, 120 + n
        yield start + timedelta(minutes=6), DRIVER, OFFICIAL, 200 + n
    for day in [(3, 11), (3, 13), (6, 17)]:
        yield datetime(2024, *day, 20, 30), BUILDER, OFFICIAL, 600


def tender_case(client, language):
    names = NAMES[language]
    case = client.new_case("Tender", language=language)
    calls = [
        [PHONES[own], names[own], PHONES[other], names[other], start, seconds, direction, "", HANDSETS[own]]
        for start, caller, callee, seconds in sorted(_calls())
        for own, other, direction in [(caller, callee, "主叫"), (callee, caller, "被叫")]
        if own in HANDSETS
    ]
    transfers = [
        [ACCOUNTS[own], names[own], ACCOUNTS[other], names[other], time, amount, direction, memo]
        for time, payer, payee, amount, memo in PAYMENTS
        for own, other, direction in [(payer, payee, "出"), (payee, payer, "进")]
        if own in (DRIVER, WIFE)
    ]
    people = [[name, PHONES[n], ACCOUNTS[n]] for n, name in enumerate(names)]
    for kind, content in [
        ("calls", as_csv(calls, [*TITLES, "IMEI"])),
        ("transfers", as_csv(transfers, STATEMENT)),
        ("people", as_csv(people, ["姓名", "手机号码", "银行账号"])),
    ]:
        receipt = case.upload(content, f"{kind}.csv", kind=kind)
        assert (receipt["status"], receipt["rejected"]) == ("DONE", 0), receipt
    return case
