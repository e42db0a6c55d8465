"""Small invented files, each of a kind that is easy to misread. The statements are in tests/money."""

from pathlib import Path

from tests.imports.files import calls, done, names
from tests.parties.state import found, held, suggested

A, B, C = "19900000001", "19900000002", "19900000003"
FIRST, SECOND = "2024-03-01 09:00:00", "2024-03-02 10:00:00"
OUT, IN = 1, 2


def sample(name):
    return Path(__file__).with_name("samples").joinpath(name).read_bytes(), name


def test_other_titles_are_all_read(case):
    assert done(case, *sample("calls-other-titles.csv"))["unusedColumns"] == []
    assert calls(case) == [(A, B, FIRST, IN, False, 60), (A, C, "2024-03-02 21:10:00", OUT, False, 15)]
    assert names(case) == {B: "虚构乙", C: "虚构丙"}
    assert case.scope.values("select number from place order by 1") == ["4411", "4412"]
    assert case.scope.values("select number from handset") == ["99000000000001"]


def test_titles_stand_under_a_heading(case):
    done(case, *sample("calls-heading.csv"), owner=A)
    assert calls(case) == [(A, B, FIRST, OUT, False, 60), (A, C, SECOND, IN, False, 30)]


def test_a_web_page_is_named_xls(case):
    done(case, *sample("calls-web-page.xls"))
    assert calls(case) == [(A, B, FIRST, OUT, False, 60)]


def test_codes_are_asked_and_remembered(case):
    assert case.upload(*sample("calls-coded.csv"))["codeQuestions"][0]["values"] == ["01", "02"]
    done(case, *sample("calls-coded.csv"), codes={"direction": {"01": "out", "02": "in"}})
    assert done(case, *sample("calls-coded.csv"))["duplicates"] == 2
    assert calls(case) == [(A, B, FIRST, OUT, False, 60), (A, C, SECOND, IN, False, 30)]


def test_merged_cells_and_a_sheet_of_texts_have_one_owner(case):
    done(case, *sample("calls-merged-and-texts.xlsx"))
    assert calls(case, "direction, is_text") == [
        (A, B, FIRST, OUT, False),
        (A, C, "2024-03-02 09:00:00", IN, False),
        (A, B, "2024-03-03 08:00:00", OUT, True),
    ]


def test_a_hex_cell_without_a_letter_is_the_same_in_both_files(case):
    done(case, *sample("cells-hex-1.csv"))
    done(case, *sample("cells-hex-2.csv"))
    first, second, later = case.scope.values("select place from call_record order by started_at")
    assert first == second != later


def test_namesakes_are_two_people_with_a_suggestion(case):
    done(case, *sample("people-namesakes.csv"))
    assert sorted(map(held, found(case, "虚构伟", "person"))) == [["19900000011"], ["19900000012"]]
    assert suggested(case) == [(["虚构伟", "虚构伟"], ["name"])]
