import re

from hypothesis import given
from hypothesis import strategies as st

from casewise.domain.contacts import Filters
from casewise.domain.facts import Row, Table, column
from casewise.facts.rows import Shown
from casewise.insight import prompt, snapshot
from tests.support.analysis import night_calls, two_contacts

UNITS = {"who": "party", "first": "month", "last": "month", "calls": "calls", "memo": "text"}
MONTH = st.sampled_from(["2024-01"] * 5 + ["2024-02", None])
CELLS = st.tuples(st.sampled_from(["[N1]"] * 9 + ["[N2]"]), MONTH, MONTH, st.just(7), st.sampled_from(["*", "a b"]))


def shown(units, rows, **more):
    columns = [column(name, unit, name, name) for name, unit in units.items()]
    listed = [Row(id=f"T{n}", cells=dict(zip(units, row, strict=True))) for n, row in enumerate(rows, 1)]
    return Shown(table=Table(columns=columns, rows=listed, total=len(rows)), **more)


@given(st.lists(CELLS, min_size=1, max_size=12))
def test_every_cell_can_be_read_back_from_a_shortened_table(rows):
    lines = shown(UNITS, rows).as_text().split("\n")

    shared = dict(re.findall(r"(\w+)=([^|]*)", lines.pop(0))) if lines[0].startswith("every row") else {}
    usual = {b: a for a, b in re.findall(r"(\S+) in (\w+)", lines.pop(0))} if lines[0].startswith("*") else {}
    names, *cells = (line.split("|") for line in lines)
    read = [shared | {n: usual.get(n, c) if c == "*" else c for n, c in zip(names, row, strict=True)} for row in cells]
    assert [[row[name] for name in UNITS] for row in read] == [[str(cell or "") for cell in row] for row in rows]


def test_what_the_listed_rows_share_is_not_said_of_those_that_were_cut():
    head = shown({"who": "party", "calls": "calls"}, [(f"[N{n}]", 7) for n in range(1, 6)])
    head.table.total = 40

    assert head.as_text().split("\n")[0] == "the 5 rows below have calls=7"


def test_a_holder_is_stated_once_even_with_a_second_number():
    rows = [("[P1]", "[N1]", "[N2]")] * 5
    holders = {"[N1]": "[P1]", "[N2]": "[P1]"}

    text = shown(dict.fromkeys(("name", "number", "other"), "party"), rows, holders=holders).as_text()

    assert (text.count("[N1]"), text.split("\n")[-1]) == (1, "holders: [N2]=[P1]")


def test_the_prompt_holds_every_signal_and_words_each_kind_once(ann):
    case = ann.new_case(language="en")
    two_contacts(case)
    night_calls(case)
    night_calls(case, "13600000008", "孙七")
    taken = snapshot.take(case.scope, Filters(), 100, None, one_pair=False)

    text = prompt.build(taken, "BATCH", "en")

    assert len(re.findall(r"\[N1\] > \[N\d\]\nS\d night, \w+: nightCalls=30\|", text)) == 2
    assert (text.count("gather at night"), text.count("(worded as S1)"), text.count("[N1]=[P1]")) == (1, 1, 1)
