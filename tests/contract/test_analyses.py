"""What every analysis gets from its declaration. They share one case, as filling it takes longer than asking."""

from decimal import Decimal
from operator import itemgetter
from pathlib import Path

from casewise.analysis.questions import Label
from casewise.domain.types import LEVELS, Period
from casewise.tools.analyses import analyses
from tests.catalog.desk import Catalog
from tests.support.analysis import night_calls, two_contacts
from tests.tools.parties import C, X
from tests.tools.test_exports import export

ROUTED = {name: table for name, table in analyses().items() if not table.own_route}
NEEDED = {"query": "合同"}
"""Values for required arguments, beside the parties below."""


def asked(desk, table):
    person = desk.handle("张三")
    parties = {"subject": person, "other": desk.handle(X), "source": desk.handle(C), "target": person}
    needed = NEEDED | parties | {"parties": [person]}
    return {field.alias: needed[field.alias] for field in table.question.model_fields.values() if field.is_required()}


def test_each_is_documented_and_its_page_has_every_filter():
    documented = (Path(__file__).parents[2] / "docs/tools.md").read_text(encoding="utf-8")
    for name, table in analyses().items():
        assert f"`{name}`" in documented, name
        assert not table.tool or f"`{table.tool.code}`" in documented, name
        assert len({column.name for column in table.columns}) == len(table.columns), name
        for key, field in table.question.model_fields.items():
            labelled = any(isinstance(note, Label) for note in field.metadata)
            assert labelled or table.own_page or key in Period.model_fields, (name, key)


def test_each_is_empty_in_an_empty_case(desk):
    for name, table in analyses().items():
        if not any(field.is_required() for field in table.question.model_fields.values()):
            last = table.columns[-1].name
            assert desk.case.get(f"/{name}")["total"] == desk.case.get(f"/{name}", sort=last)["total"] == 0, name
    assert [one["name"] for one in desk.case.get("/declarations")["analyses"]] == list(ROUTED)


def test_route_tool_and_export_give_the_same_rows(full, ann):
    for name, table in ROUTED.items():
        query = asked(full, table)
        whole = full.case.get(f"/{name}", **query, limit=1500)
        names = [column["name"] for column in whole["columns"]]
        assert set(names) <= {column.name for column in table.columns}, name
        assert all(list(row["cells"]) == names for row in whole["rows"]), name
        sources = [source for row in whole["rows"] for source in (row["source"], *row["cellSources"].values())]
        assert {source["through"] for source in sources if source} <= {full.scope.last_import()}, name
        assert full.case.get(f"/{name}", **query, limit=2, page=2)["rows"] == whole["rows"][2:4], name
        assert len(export(full, name, query)) - 1 == whole["total"], name
        if table.tool:
            answer = Catalog(ann).post(f"/tools/{table.tool.code}/execute", caseId=full.case.id, input=query)
            shown = [row["source"] for row in answer["result"]["rows"]]
            assert shown == [row["source"] for row in whole["rows"][: table.tool.rows]], name


def seen(answer, column):
    def value(cell):
        if cell and column["unit"] == "party":
            party = answer["parties"][cell.split()[0]]
            return party["number"] or party["name"]
        return Decimal(cell) if cell and column["unit"] == "money" else cell

    return [value(row["cells"][column["name"]]) for row in answer["rows"]]


def test_each_sorts_as_a_whole_by_every_column(full):
    for name, table in ROUTED.items():
        query = asked(full, table)
        whole = full.case.get(f"/{name}", **query, limit=1500)
        for at, column in enumerate(whole["columns"] if whole["total"] > 1 else ()):
            values, descending = seen(whole, column), at % 2 == 0
            expected = sorted((value for value in values if value is not None), reverse=descending)
            expected += [None] * values.count(None)
            size = min(len(values) // 2, 40)
            page = full.case.get(f"/{name}", **query, sort="-" * descending + column["name"], limit=size, page=2)
            assert seen(page, column) == expected[size : 2 * size], (name, column["name"])
        assert full.case.client.get(f"{full.case.path}/{name}", params=query | {"sort": "nothing"}).status_code == 400


def test_the_summary_sorts_as_a_whole_by_every_column(full):
    whole = full.case.get("/continuous", monthVal=1, limit=100)["records"]
    for column in analyses()["continuous"].columns:
        for descending in (False, True):
            filled = [pair for pair in whole if pair[column.name] not in (None, "未知号码", "未知对手")]
            expected = sorted(filled, key=lambda pair: pair[column.name], reverse=descending)
            expected += [pair for pair in whole if pair not in filled]
            page = full.case.get("/continuous", monthVal=1, sort="-" * descending + column.name, limit=5, page=2)
            assert page["records"] == expected[5:10], column.name


def test_an_export_keeps_the_order(full):
    titles, *rows = export(full, "timeline", {"sort": "-amount"})
    assert [row[titles.index("Amount")] for row in rows[1:4]] == [1000.5, 900, 500]

    titles, *rows = export(full, "transfers/totals", {"sort": "-paid"})
    paid = [float(row[titles.index("Paid")]) for row in rows]
    assert paid == sorted(paid, reverse=True) != sorted(paid)


def test_signals_sort_as_a_whole(case):
    two_contacts(case)
    night_calls(case)
    whole = case.get("/signals", limit=100)["records"]
    assert len({signal["kind"] for signal in whole}) > 1

    for sort, key in (("kind", itemgetter("kind")), ("level", lambda signal: LEVELS.index(signal["level"]))):
        assert case.get("/signals", sort=sort, limit=1)["records"] == sorted(whole, key=key)[:1]
        assert (
            case.get("/signals", sort=f"-{sort}", limit=1, page=2)["records"]
            == sorted(whole, key=key, reverse=True)[1:2]
        )
