"""Each file and each sheet is recognised, opens its original rows, and can be read anew."""

import pytest

from casewise.imports.file_kinds import file_kinds
from casewise.imports.options import Asked
from casewise.imports.recognition import File, recognise
from tests.imports.files import ANN, BOB, CAT, calls, counts, done, text, transfers, xlsx
from tests.imports.test_archives import CARD, month
from tests.imports.test_uploads import ended

AT = "2024-01-05 10:00:00"
CALLS = [["本方号码", "对方号码", "起始时间", "金额", "套餐"], [ANN, BOB, AT, "0.30", "畅聊"]]
BANK = [["交易卡号", "交易时间", "交易金额", "对方户名", "柜员"], [CARD, AT, "-500.00", "李四", "007"]]


def kind_of(tmp_path, content, name="a.csv"):
    (path := tmp_path / name).write_bytes(content)
    (kind,) = recognise(File(path, name, None, Asked(), "CN"), {})
    return kind


@pytest.mark.parametrize("name", [name for name, kind in file_kinds().items() if kind.fields])
def test_a_declared_kind_is_recognised_by_its_own_titles(tmp_path, name):
    titles = [field.titles[0][0] for field in file_kinds()[name].fields.values() if field.titles]
    assert kind_of(tmp_path, text([["某单位导出"], titles, ["2024-01-05"] * len(titles)])) == name


@pytest.mark.parametrize(
    ("rows", "kind"),
    [
        (CALLS, "calls"),
        ([["姓名", "号码", "啥时候", "秒"], ["李四", BOB, AT, "5"], ["李四", BOB, AT, "6"]], "calls"),
        ([["户名", "账号", "交易日期", "钱数", "摘要"], ["李四", CARD, "2024-01-05", "5.00", "工资"]], "transfers"),
        ([["姓名", "手机号", "身份证号", "城市"], ["李四", BOB, "", "杭州"]], "people"),
        ([["姓名", "手机号", "入住时间", "酒店名称"], ["李四", BOB, AT, "西湖宾馆"]], "stays"),
        ([["序号", "日期", "事项", "备注"], ["1", "2024-01-05", "道路工程开标", ""]], "events"),
        ([["LAC", "CI", "基站名称", "经度", "纬度"], ["22600", "12345", "湖滨站", "120.16", "30.25"]], "places"),
        ([[*CALLS[0][:3], "LAC", "CI", "经度", "纬度"], [ANN, BOB, AT, "22600", "12345", "120.16", "30.25"]], "calls"),
        ([["对方号码", "时间", "LAC", "CI", "经度", "纬度"], [BOB, AT, "22600", "12345", "120.16", "30.25"]], "calls"),
        ([["日期", "摘要", "金额", "备注"], ["2024-01-05", "工资", "5.00", ""]], "transfers"),
        ([["Date", "Description", "Amount"], ["2024-01-05", "Rent", "-5.00"]], "transfers"),
    ],
)
def test_titles_that_several_kinds_know_go_to_the_one_that_fits(tmp_path, rows, kind):
    assert kind_of(tmp_path, text(rows)) == kind


def test_a_text_file_is_a_table_or_prose_by_what_it_holds(tmp_path):
    diary = '2024-01-05, he rang, twice\n"Never, he said\n2024-01-07, nothing\n' + "Then he left.\n" * 5
    assert kind_of(tmp_path, diary.encode(), "a.txt") == "document"
    assert kind_of(tmp_path, text(BANK, delimiter="\t"), "a.txt") == "transfers"


def original(case, records):
    (row,) = case.post("/evidence", source={"records": records})["records"]
    import_no, sheet, number = row["source"]["rows"][0]
    found = case.get("/original-row", importNo=import_no, sheet=sheet, row=number)
    return found["sheet"], [[cell[part] for cell in found["cells"]] for part in ("title", "text")]


def test_a_workbook_has_a_part_for_each_kind_of_sheet_and_records_open_their_whole_rows(case):
    book = xlsx(封面=[["调取材料"]], 话单=CALLS, 流水=[["明细"], *BANK], 名单=[["姓名", "电话"], ["李四", BOB]])
    receipt = done(case, book, "a.xlsx")
    parts = [case.get(f"/imports/{part}") for part in receipt["parts"]]
    assert [(part["kind"], part["sheets"], part["stored"]) for part in parts] == [
        ("calls", ["话单"], 1),
        ("transfers", ["流水"], 1),
        ("people", ["名单"], 1),
    ]
    assert (original(case, "calls"), original(case, "transfers")) == (("话单", CALLS), ("流水", BANK))
    again = case.post(f"/imports/{parts[1]['id']}/reread")
    assert (counts(ended(case, again["id"])), len(transfers(case))) == ((1, 0, 0), 1)


@pytest.mark.parametrize("released", [False, True])
def test_a_row_opens_under_the_titles_of_its_own_section(case, owner, released):
    later = [["起始时间", "备注", "对方号码", "本方号码"], ["2024-02-05 10:00:00", "=1+1", CAT, ANN]]
    done(case, text([*CALLS, *later]))
    if released:
        owner.execute("update import_file set title_rows = null")
    for row, (titles, texts) in ((2, CALLS), (4, later)):
        cells = case.get("/original-row", importNo=1, sheet=0, row=row)["cells"]
        assert [(cell["title"], cell["text"]) for cell in cells] == list(zip(titles, texts, strict=True))
    for place in ((2, 0, 2), (1, 1, 2), (1, 0, 9)):
        query = dict(zip(("importNo", "sheet", "row"), place, strict=True))
        assert case.client.get(f"{case.path}/original-row", params=query).status_code == 404


def test_reading_anew_replaces_an_import_whole_or_not_at_all(case):
    old = done(case, month(1))
    before, path = calls(case), f"/imports/{old['id']}"
    failed = ended(case, case.post(f"{path}/reread", kind="transfers")["id"])
    assert (failed["status"], case.get(path)["status"], calls(case)) == ("FAILED", "DONE", before)

    new = ended(case, case.post(f"{path}/reread", timezone="UTC", preview=True)["id"])
    assert (new["status"], counts(new), calls(case)) == ("PREVIEW", (1, 0, 0), before)
    assert case.client.post(f"{case.path}{path}/reread", json={}).status_code == 409
    case.post(f"/imports/{new['id']}/run")
    assert (ended(case, new["id"])["sha256"], case.get(path)["status"]) == (old["sha256"], "UNDONE")
    assert [call[2] for call in calls(case)] == ["2024-01-05 18:00:00"]

    case.post(f"/imports/{failed['id']}/run", kind="calls")
    assert ("undone or replaced" in ended(case, failed["id"])["message"], len(calls(case))) == (True, 1)
