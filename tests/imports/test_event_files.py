from tests.imports.files import done, text, xlsx
from tests.support.client import ok
from tests.test_events import listed

TITLES = ["日期", "事件", "之前天数", "之后天数"]


def add(case, *rows, **options):
    return done(case, text([TITLES, *rows]), kind="events", **options)


def undo(case, receipt):
    case.post(f"/imports/{receipt['id']}/undo")


def test_a_sheet_of_happenings_is_read_as_people_write_it(case):
    rows = [
        ["某局采购大事记"],
        ["序号", "日期", "事项", "提前天数"],
        [1, "2024年3月5日", "开标", "14天"],
        [2, "2024.3.5", "评标", ""],
        [3, "2024-04-01 23:30:00", "谈话", 0],
        [4, "2024-04-02", "", ""],
        [5, "2024-04-03", "验收", "-1"],
        [6, "2024-02-30", "付款", ""],
    ]

    receipt = case.upload(xlsx(Sheet1=rows), "大事记.xlsx", kind="events")

    assert listed(case) == [("2024-03-05", "开标", 14, 3), ("2024-03-05", "评标", 7, 3), ("2024-04-01", "谈话", 0, 3)]
    assert sorted(problem["row"] for problem in receipt["problems"]) == [6, 7, 8]
    assert (receipt["rowsRead"], receipt["stored"], receipt["rejected"]) == (6, 3, 3)


def test_a_preview_stores_no_event(case):
    receipt = case.upload(text([TITLES, ["2024-03-05", "开标", "", ""]]), kind="events", preview=True)

    assert (receipt["status"], receipt["stored"], listed(case)) == ("PREVIEW", 1, [])


def test_files_that_overlap_list_an_event_once_and_undo_leaves_the_other_whole(case):
    first = add(case, ["2024-03-05", "开标", 10, 1], ["2024-03-05", "开标", "", ""], ["2024-04-01", "审批", "", ""])
    second = add(case, ["2024-03-05", "开标", 20, ""], ["2024-05-01", "谈话", "", ""])
    assert [(one["stored"], one["duplicates"]) for one in (first, second)] == [(2, 1), (1, 1)]
    assert listed(case) == [("2024-03-05", "开标", 20, 1), ("2024-04-01", "审批", 7, 3), ("2024-05-01", "谈话", 7, 3)]

    undo(case, first)
    assert listed(case) == [("2024-03-05", "开标", 20, 3), ("2024-05-01", "谈话", 7, 3)]
    assert case.get(f"/imports/{second['id']}")["stored"] == 2
    undo(case, second)
    assert listed(case) == []


def test_an_analysts_correction_outlasts_a_second_import_and_undo(case):
    receipts = [add(case, ["2024-03-05", "开标", "", ""])]
    [event] = case.get("/events")
    ok(case.client.patch(f"{case.path}/events/{event['id']}", json={"day": "2024-03-06"}))
    receipts.append(add(case, ["2024-03-05", "开标", 30, 30]))
    assert listed(case) == [("2024-03-06", "开标", 7, 3)]

    for receipt in receipts:
        undo(case, receipt)
    assert listed(case) == [("2024-03-06", "开标", 7, 3)]


def test_an_events_file_is_recognised(case):
    receipt = case.upload(text([["Date", "Event"], ["2024-03-05", "Bids opened"], ["2024-04-01", "Approval"]]), "a.csv")

    assert (receipt["kind"], receipt["stored"]) == ("events", 2)
