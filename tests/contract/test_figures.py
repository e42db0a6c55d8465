"""A figure opens exactly the records that it counted."""

from casewise.analysis import evidence
from casewise.domain.facts import Source
from casewise.local.fiction.cases import imagine, load
from casewise.local.fiction.patterns import PATTERNS
from tests.contract.test_analyses import ROUTED, asked

RECORDS = ("calls", "texts", "transfers")
RECORDS_EACH = {"relays": 2}
"""A call that is passed on opens the one that came in and the one that went out."""
TALLIES = ("days", "months", "contacts", "count")
"""They count something that several records can share, so they open at least one."""


def views(declared):
    choices = [one["choices"] for one in declared["filters"] if one["name"] == "by"]
    return [{"by": choice["value"]} for choice in choices[0]] if choices else [{}]


def wrong_figures(case, questions, rows):
    wrong, checked = [], set()
    for declared in case.get("/declarations")["analyses"]:
        name = declared["name"]
        for view in views(declared) if name in questions else ():
            table = case.get(f"/{name}", **questions[name], **view, limit=rows)
            for column in (one for one in table["columns"] if one["unit"] in RECORDS + TALLIES):
                exact = column["unit"] in RECORDS or column["name"] == "seenTwice"
                for row in table["rows"]:
                    figure, source = row["cells"][column["name"]], row["cellSources"].get(column["name"], row["source"])
                    if figure and source:
                        plain = evidence.plain(case.scope, Source.model_validate(source))
                        opened = evidence.outline(case.scope, plain).total
                        checked.add(name)
                        figure *= RECORDS_EACH.get(column["name"], 1)
                        if opened != figure if exact else not opened:
                            wrong.append((name, column["name"], figure, opened))
    assert len(checked) > 10
    return wrong


def test_counts_open_their_records_where_calls_are_in_both_sides_files(full):
    assert wrong_figures(full.case, {name: asked(full, table) for name, table in ROUTED.items()}, 24) == []


def test_counts_open_their_records_where_every_pattern_is_planted(case):
    load(case.scope, imagine(2, PATTERNS))
    free = [
        name for name, table in ROUTED.items() if not any(f.is_required() for f in table.question.model_fields.values())
    ]

    assert wrong_figures(case, {name: {} for name in free}, 3) == []


def test_the_records_behind_a_figure_sort_as_a_whole(full):
    durations = [
        row["cells"]["duration"] for row in full.case.post("/evidence", source={}, sort="-duration")["records"]
    ]

    assert durations == sorted(durations, reverse=True)
    assert durations[0] == full.scope.value("select max(duration) from call_record")
    assert full.case.client.post(f"{full.case.path}/evidence", json={"source": {}, "sort": "x"}).status_code == 400
