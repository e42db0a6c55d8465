"""Masking hides identities and nothing else."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from casewise.domain.masking import mask_name, mask_text
from tests.support.client import record
from tests.tools.parties import CARD_A, CARD_X, A, X
from tests.tools.test_exports import export

IDENTITIES = {
    "电话138-0000-1111。": "电话138****1111。",
    "138.0000.1111 万总": "138****1111 万总",
    "+86 13800001111, 8613800001111": "+86****1111, 861****1111",
    "2024-01-31 13800001111 2024-02-01": "2024-01-31 138****1111 2024-02-01",
    "话单_13800001111_20240115.xlsx": "话单_138****1111_20240115.xlsx",
    "010-62345678，座机62345678": "010****5678，座机62****78",
    "(415) 555-0132, +44 20 7946 0958, 07700 900123": "415****0132, +44****0958, 077****0123",
    "6222 0200 0000 1111, account no. 12345678": "622****1111, account no. 12****78",
    "110105 19491231 002X，110105491231002": "110****002X，110****1002",
    "１３８００００１１１１": "１３８****１１１１",
    "li.si@example.org 京A12345": "l****@example.org 京A****5",
}
OTHERS = [
    "22600|1234511",
    "460-00-22600-1234511",
    "2000000 元，13000000000元，¥15000000000，2 000 000",
    "转入账户 5000000",
    "2024-01-31 23:05:00 paid 12345678.90",
    "20240115-20240331，202401151030，15.01.2024，2024 01 15",
    "流水号2024011512345678，合同 HT-00012345，0.13800001111",
]


@pytest.mark.parametrize(("text", "shown"), [*IDENTITIES.items(), *((text, text) for text in OTHERS)])
def test_what_has_the_shape_of_an_identity_is_masked_and_other_digits_are_not(text, shown):
    assert mask_text(text) == shown


@given(st.integers(0, 10**10 - 1), st.dates())
def test_a_sum_and_a_date_stay_whole(amount, day):
    text = f"{day} paid {amount}, {amount:,} or {amount}.50 元 on {day:%Y%m%d}"

    assert mask_text(text) == text


def test_a_name_loses_its_number_and_keeps_its_date():
    assert mask_name("物业62345678 20240115") == "物业62****78 20240115"


def test_an_export_masks_the_numbers_that_the_case_knows_whatever_their_shape(desk):
    cells = ["22600|1234511", "22600|1299911", "13800009999"]
    others = ["2000000", "wxid_k3x9a", X]
    desk.case.add_calls(
        [record(A, other, "2024-01-01 10:00:00", cell=cell) for other, cell in zip(others, cells, strict=True)],
        "20240115.csv",
    )
    memo = "找 200 0000 或 wxid_k3x9a，付 2000000 元，单号 7654321"
    desk.add_transfers([[CARD_A, "张三", "2024-01-05 10:00:00", "出", "1", CARD_X, "王五", memo]])

    calls, (_, transfer) = (export(desk, f"{kind}/records") for kind in ("calls", "transfers"))

    assert "找 20****00 或 wxi****3x9a，付 2000000 元，单号 7654321" in transfer
    assert all(cell in row and "20240115.csv" in row for cell, row in zip(cells, calls[1:], strict=True))
