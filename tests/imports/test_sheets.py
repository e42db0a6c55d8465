import random

import pytest

from casewise.imports import reading
from casewise.imports.formats import sheets
from tests.imports.files import ANN, BOB, calls, done, text, xlsx

SAVED = {
    "utf-8": lambda rows: text(rows, "utf-8-sig"),
    "utf-16": lambda rows: text(rows, "utf-16"),
    "gb18030": lambda rows: text(rows, "gb18030", lineterminator="\r"),
    None: lambda rows: xlsx(Calls=rows),
}


@pytest.mark.parametrize("encoding", SAVED)
def test_rows_are_the_same_from_wherever_they_are_read(encoding, tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "BLOCK", 37)
    rng = random.Random(1)
    breaks = ["两\r行" if encoding == "gb18030" else "两\n\n行", '"', "张三", "x" * 90]
    rows = [[f"r{number}", rng.choice(breaks), rng.choice(breaks)] for number in range(200)]
    (tmp_path / "file").write_bytes(SAVED[encoding](rows))
    for sheet in sheets.sheets_of(tmp_path / "file", encoding, "CN", lambda _: False):
        for after in [0, *range(200, -1, -1)]:
            assert [tuple(row) for row in sheet.rows(after)] == list(enumerate(rows, 1))[after:]
    assert len(sheet.marks) > 3


def test_a_file_of_too_many_sections_is_refused(case, monkeypatch):
    monkeypatch.setattr(reading, "MAX_SECTIONS", 3)

    def sections(count):
        row = [BOB, "2024-01-02 09:05:07"]
        return text(r for n in range(count) for r in ([f"用户号码：{int(ANN) + n}"], ["对方号码", "起始时间"], row))

    done(case, sections(3))
    assert "more than 3 sheets or headed sections" in case.upload(sections(4))["message"]
    assert [call[0] for call in calls(case)] == [str(int(ANN) + n) for n in range(3)]
