import pytest

from casewise.imports.layout import fields_of


@pytest.mark.parametrize(
    ("kind", "title", "field"),
    [
        ("calls", "對方號碼", "otherNumber"),
        ("calls", "主叫號碼", "caller"),
        ("calls", "業務類型", "recordType"),
        ("transfers", "交易對手帳卡號", "otherAccount"),
        ("transfers", "对方帐号", "otherAccount"),
        ("transfers", "轉出賬號", "payerAccount"),
        ("transfers", "備註", "memo"),
    ],
)
def test_a_title_is_known_in_any_of_its_written_forms(kind, title, field):
    assert field in fields_of(kind, title)
