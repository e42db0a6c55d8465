"""Fictional numbers, and a case that uses all of them."""

import random
from datetime import datetime, timedelta

from tests.support.client import record

A, A2, B, C = "13800001111", "13800001112", "13800002222", "13800003333"
X, Y, Z, BANK = "13900001111", "13900002222", "13900003333", "95588"
CARD_A, CARD_B, CARD_X = "6222020000000001111", "6222020000000002222", "6222020000000003333"


def fill(desk):
    draw, rows = random.Random(7), []
    for n in range(400):
        own = draw.choice([A, A2, B, C])
        other = draw.choice([X, X, Y, Z, BANK, "", A if own == B else B])
        at = datetime(2024, 1, 1) + timedelta(hours=n * 9, minutes=draw.randrange(60))
        if other == Z and n > 200:
            continue
        way = draw.choice(["主叫", "被叫", "主叫", "主短"])
        rows.append(record(own, other, at, direction=way, duration=draw.randrange(300)))
        if other in (A, B) and way == "主叫":
            rows.append(record(other, own, at + timedelta(seconds=2), direction="被叫"))
    desk.add_people(
        [
            ["张三", f"{A}、{A2}", CARD_A, "李四", "同学"],
            ["李四", B, CARD_B, "", ""],
            ["王五", X, CARD_X, "", ""],
        ]
    )
    desk.case.add_calls(rows)
    desk.add_transfers(
        [
            [CARD_A, "张三", "2024-01-05 10:00:00", "出", "0.10", CARD_X, "王五", f"给王五 {X}"],
            [CARD_A, "张三", "2024-01-31 23:59:59", "出", "0.20", CARD_X, "王五", "=1+1"],
            [CARD_A, "张三", "2024-02-01 00:00:00", "进", "12345678901234567.89", CARD_B, "李四", "<r>a&b</r>"],
            [CARD_B, "李四", "2024-02-02 09:00:00", "进", "500", "", "", "现金"],
        ]
    )
    desk.add_documents("张三与王五签订了采购合同。")
