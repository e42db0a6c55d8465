"""A case with every kind of record. A new kind adds its file to SAMPLES."""

import pytest

from tests.support.client import as_csv
from tests.tools.conftest import Desk
from tests.tools.parties import CARD_A, CARD_B, A, B, X, fill

SAMPLES = {
    "calls": [
        ["本方号码", "对方号码", "起始时间", "呼叫类型", "通话时长", "基站", "IMEI"],
        [A, B, "2025-03-01 09:00:00", "主叫", "60", "7001", "860000000000017"],
        [A, X, "2025-04-02 10:30:00", "被叫", "5", "7002", "860000000000017"],
    ],
    "transfers": [
        ["交易卡号", "交易时间", "收付标志", "交易金额", "对方账号", "摘要"],
        [CARD_A, "2025-03-01 12:00:00", "出", "900", CARD_B, "借款"],
        [CARD_A, "2025-04-03 08:00:00", "进", "1000.50", CARD_B, "还款"],
    ],
    "stays": [
        ["旅客姓名", "手机号码", "旅馆名称", "城市", "入住时间", "退房时间", "房间号"],
        ["张三", A, "虚构宾馆", "虚构市", "2025-03-01 14:05:00", "2025-03-03 11:20:00", "0801"],
        ["李四", B, "虚构宾馆", "虚构市", "2025-04-01 14:07:00", "", "0802"],
    ],
}


def add_sample(desk, kind):
    titles, *rows = SAMPLES[kind]
    return desk.add(kind, as_csv(rows, titles), f"{kind}.csv")


@pytest.fixture
def desk(ann):
    return Desk(ann.new_case(language="en"))


@pytest.fixture
def full(desk):
    fill(desk)
    for kind in SAMPLES:
        add_sample(desk, kind)
    return desk
