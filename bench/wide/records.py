"""Every read that needs no more than the case's ids, and the writes to cases, imports, events, charts and parties."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import Request, urlopen

from bench.wide.case import SEED
from bench.wide.stopwatch import Script, Stopwatch, paths
from casewise.local.fiction.cases import write_call_file

CASE = "/cases/{case_id}"
IMPORT, PARTY = f"{CASE}/imports/{{import_id}}", f"{CASE}/parties/{{handle}}"
IMPORTED_ROWS = 2000
OF_OTHER_SCRIPTS = ("{session_id}", "{message_id}", "{card_id}", "{chart_id}", "original-row")


def scripts() -> Iterator[Script]:
    for path, operations in paths().items():
        if "get" in operations and not any(part in path for part in OF_OTHER_SCRIPTS):
            yield partial(_read, f"GET {path}")
    yield from (_a_case, _members_and_dates, _evidence, _summary_export, _an_event, _a_chart, _parties, _decisions)
    with TemporaryDirectory() as folder:
        write_call_file(path := Path(folder, "more.csv"), IMPORTED_ROWS, SEED + 1)
        yield partial(_an_import, path.read_bytes())


def _read(operation: str, watch: Stopwatch) -> None:
    watch.call(operation)


def _a_case(watch: Stopwatch) -> None:
    watch.call(f"DELETE {CASE}", case_id=watch.call("POST /cases", name="Brief")["id"])
    watch.call(f"PATCH {CASE}", name="Wide")


def _members_and_dates(watch: Stopwatch) -> None:
    watch.call(f"POST {CASE}/members", userId="ann")
    watch.call(f"DELETE {CASE}/members/{{user_id}}", user_id="ann")
    watch.call(f"POST {CASE}/dates", day="2024-05-06", label="The tender")
    watch.call(f"DELETE {CASE}/dates/{{day}}", day="2024-05-06")


def _evidence(watch: Stopwatch) -> None:
    clue = watch.api.get("/insight/continuous/clues", caseId=watch.case.ids["caseId"])["records"][0]
    watch.call(f"POST {CASE}/evidence", source=clue["sources"][0]["source"])


def _summary_export(watch: Stopwatch) -> None:
    watch.call(f"POST {CASE}/exports/table, the summary", table="continuous")


def _an_event(watch: Stopwatch) -> None:
    event = watch.call(f"POST {CASE}/events", day="2024-05-06", label="The tender")["id"]
    watch.call(f"PATCH {CASE}/events/{{event_id}}", event_id=event, daysBefore=14)
    watch.call(f"DELETE {CASE}/events/{{event_id}}", event_id=event)


def _a_chart(watch: Stopwatch) -> None:
    path = f"{CASE}/charts/{{chart_id}}"
    nodes = watch.call(f"POST {CASE}/graph/chart")["nodes"]
    positions = {node["id"]: {"x": at, "y": at} for at, node in enumerate(nodes)}
    content = {"filters": {}, "work": {"added": [], "hidden": [], "expanded": {}, "byHand": [], "positions": positions}}
    chart = watch.call(f"POST {CASE}/charts", name="Brief", content=content)["id"]
    version = watch.call(f"GET {path}", chart_id=chart)["version"]
    saved = watch.call(f"PUT {path}", chart_id=chart, version=version, name="Briefer", content=content)
    watch.call(f"DELETE {path}", chart_id=chart, version=saved["version"])


def _parties(watch: Stopwatch) -> None:
    short, one, another = (watch.case.ids[name] for name in ("short", "one", "another"))
    watch.call(f"GET {CASE}/parties, a search", search="王")
    for tag in ("family", None):
        watch.call(f"PATCH {PARTY}", handle=one, tag=tag)
    watch.call(f"POST {CASE}/parties/join", handles=[one, another])
    watch.call(f"POST {PARTY}/part", handle=another)
    watch.call(f"PUT {PARTY}/full-number", handle=short, number="13900000004")
    watch.call(f"DELETE {PARTY}/full-number", handle=short)


def undo_last_decision(watch: Stopwatch) -> None:
    last = watch.call(f"GET {CASE}/party-decisions")["records"][0]
    watch.call(f"POST {CASE}/party-decisions/{{no}}/undo", no=last["no"])


def _decisions(watch: Stopwatch) -> None:
    watch.call(f"POST {CASE}/party-suggestions/dismiss", handles=[watch.case.ids["one"], watch.case.ids["other"]])
    undo_last_decision(watch)
    added = watch.call(f"POST {CASE}/parties", name="Ann Lee")["handle"]
    watch.call(f"POST {PARTY}/relations", other=added, label="cousin")
    watch.call(f"DELETE {PARTY}/relations", other=added, label="cousin")
    for _ in range(3):
        undo_last_decision(watch)


def _an_import(content: bytes, watch: Stopwatch) -> None:
    started = watch.call(f"POST {CASE}/imports", filename="more.csv", preview=True)

    watch.call(f"POST {IMPORT}/wait", import_id=started["id"], seconds=60)

    def settled(receipt: Any = started) -> Any:
        path = IMPORT.format(case_id=watch.case.ids["case_id"], import_id=receipt["id"])
        while (status := watch.api.get(path)["status"]) in ("WAITING", "RUNNING"):
            time.sleep(0.02)
        return status

    with watch.timing(f"An upload of {IMPORTED_ROWS:,} rows, until previewed"):
        urlopen(Request(started["uploadUrl"], content, method="PUT")).close()
        assert settled() == "PREVIEW"
    with watch.timing(f"An import of {IMPORTED_ROWS:,} rows, until done"):
        watch.call(f"POST {IMPORT}/run", import_id=started["id"])
        assert settled() == "DONE"
    no = watch.call(f"GET {IMPORT}", import_id=started["id"])["no"]
    watch.call(f"GET {CASE}/original-row", importNo=no, sheet=0, row=IMPORTED_ROWS)
    anew = watch.call(f"POST {IMPORT}/reread", import_id=started["id"], preview=True)
    assert settled(anew) == "PREVIEW"
    watch.call(f"DELETE {IMPORT}", import_id=anew["id"])
    watch.call(f"POST {IMPORT}/undo", import_id=started["id"])
