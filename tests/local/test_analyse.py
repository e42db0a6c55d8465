import json

import xlsxwriter

from tests.support.analysis import LI, ZHANG, clue, fence
from tests.support.client import TITLES, as_csv, record
from tests.support.process import casewise
from tests.support.scripted import say

ROWS = [record(ZHANG, LI, f"2024-0{month}-10 10:00:00", other_name="[red]Li\x1b[2J") for month in (1, 2, 3)]


def test_a_folder_of_csv_and_xlsx_gives_json(tmp_path):
    (tmp_path / "a.csv").write_bytes(as_csv(ROWS[:2]))
    (tmp_path / "~$b.xlsx").write_bytes(b"Excel's lock file")
    with xlsxwriter.Workbook(tmp_path / "b.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([TITLES, *ROWS[1:]]):
            sheet.write_row(number, 0, row)

    done = casewise("analyse", tmp_path, "--json", DATABASE_URL="postgresql://127.0.0.1:9/unused")

    result = json.loads(done.stdout)
    assert [(receipt["stored"], receipt["duplicates"]) for receipt in result["receipts"]] == [(2, 0), (1, 1)]
    assert [(pair["otherPhone"], pair["pairTotalCalls"]) for pair in result["pairs"]] == [(LI, 3)]
    assert (done.returncode, result["insight"]["author"]) == (0, "rules")


def test_a_models_report_is_printed_as_plain_text(tmp_path, model):
    path = tmp_path / "calls.csv"
    path.write_bytes(as_csv([row[2:5] for row in ROWS], ["Peer", "对方姓名", "When"]))
    model.script(say(fence(clue("Steady: {R1.pairTotalCalls}")) + "That is all."))

    done = casewise(
        "analyse",
        path,
        "--owner",
        ZHANG,
        "--map",
        "otherNumber=Peer",
        "--map",
        "start=When",
        "--language",
        "en",
        "--timezone",
        "UTC",
    )

    expected = [
        "3 rows read = 3 stored",
        "139****5678",
        "[red]Li",
        "Steady: 3 calls",
        "Times are in UTC",
        "That is all.",
    ]
    assert [text for text in expected if text not in done.stdout] == []
    assert (done.returncode, "\x1b" in done.stdout, LI in done.stdout) == (0, False, False)


def test_one_unreadable_file_stops_the_analysis_and_names_the_option(tmp_path):
    (tmp_path / "a.csv").write_bytes(as_csv(ROWS))
    (tmp_path / "b.csv").write_bytes(as_csv([[LI, "2024-01-01 10:00:00"]], ["对方号码", "起始时间"]))

    done = casewise("analyse", tmp_path, "--json")

    assert (done.returncode, json.loads(done.stdout)["insight"], "--owner" in done.stderr) == (1, None, True)


def test_a_bad_option_is_named_without_a_traceback(tmp_path):
    (tmp_path / "a.csv").write_bytes(as_csv(ROWS))

    done = casewise("analyse", tmp_path, "--timezone", "Beijing")

    assert (done.returncode, done.stderr.splitlines()) == (
        1,
        ["timezone: not an IANA time zone, such as Asia/Shanghai"],
    )
