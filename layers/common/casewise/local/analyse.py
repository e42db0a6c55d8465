"""`casewise analyse`: files in, a report out."""

import json
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from rich.console import Console
from rich.progress import Progress

from casewise.agent.events import DoneEvent, ErrorEvent, InsightEvent, StreamEvent, TokenEvent
from casewise.agent.opening import open_run
from casewise.analysis.continuous import ranked
from casewise.db.scope import CaseScope
from casewise.db.sessions import INSIGHT, SessionRef
from casewise.domain.contacts import Filters, Pair
from casewise.domain.phrases import Phrase
from casewise.imports.options import Options
from casewise.imports.pipeline import import_path
from casewise.imports.receipts import Receipt
from casewise.infra.settings import settings
from casewise.insight import rules
from casewise.insight.report import Report, without_fence
from casewise.insight.session_kind import INSIGHT_KIND
from casewise.insight.start import NewAnalysis, start
from casewise.local import reading
from casewise.local.environment import whole_or_gone
from casewise.local.language import say, terminal_language

LONG_IMPORT_BYTES = 1_000_000
ANOTHER_WAY = Phrase("command.model_not_named")


class _Unread(Exception):
    pass


class _Collected:
    def __init__(self) -> None:
        self.text = ""
        self.report: dict[str, Any] | None = None
        self.problem: Phrase | None = None

    def send(self, event: StreamEvent) -> None:
        match event:
            case TokenEvent():
                self.text += event.text
            case InsightEvent():
                self.report = event.report
            case ErrorEvent():
                self.problem = event.message
            case DoneEvent() if event.status != "DONE":
                self.problem = Phrase("command.out_of_time")

    def keep_alive(self) -> None:
        pass


def _import(case: CaseScope, path: Path, options: Options, errors: Console) -> Receipt:
    with Progress(console=errors, transient=True, disable=path.stat().st_size < LONG_IMPORT_BYTES) as bar:
        task = bar.add_task(re.sub(r"[\[\x00-\x1f]", "", path.name), total=1)
        return import_path(
            case, path, progress=lambda share: bar.update(task, completed=share), **options.model_dump(by_alias=False)
        )


def analyse(case: CaseScope, files: list[tuple[Path, Options]], filters: Filters, *, as_json: bool) -> bool:
    """Prints the result, and says whether all went well. A report on only some of the files would mislead."""
    out, errors = Console(), Console(stderr=True, soft_wrap=True)
    receipts, succeeded = [], False
    with suppress(_Unread), whole_or_gone(case):
        for path, options in files:
            receipts.append(receipt := _import(case, path, options, errors))
            if not as_json or receipt.status != "DONE":
                reading.print_receipt(out if receipt.status == "DONE" else errors, receipt)
        if not (succeeded := all(receipt.status == "DONE" for receipt in receipts)):
            raise _Unread
    result: dict[str, Any] = {
        "receipts": [r.model_dump(mode="json", context={"language": terminal_language()}) for r in receipts],
        "pairs": [],
        "insight": None,
    }
    if succeeded:
        started, events = start(case, NewAnalysis(filters=filters)), _Collected()
        with errors.status(say(Phrase("command.analysing"))):
            ref = SessionRef(case, INSIGHT, started.session_id)
            open_run(ref, INSIGHT_KIND, None, events, time.monotonic() + settings().run_seconds)()
        pairs, total = ranked(case, filters, 0, started.context.total if as_json else reading.SHOWN_PAIRS)
        pairs = [pair.worded(case.language) for pair in pairs]
        report = events.report
        prose = without_fence(events.text)
        result |= {"pairs": TypeAdapter(list[Pair]).dump_python(pairs, mode="json"), "insight": report, "text": prose}
        if not as_json:
            reading.print_pairs(out, pairs, total, case.language)
            if report:
                reading.print_report(out, Report.model_validate(report))
            notes = [] if report else rules.basis(started.context, case.language)
            if report or prose:
                out.print("", *map(reading.plain, [prose, *(f"- {note}" for note in notes)]), sep="\n")
        if problem := events.problem:
            errors.print(reading.plain(say(Phrase("command.unfinished", problem=problem)), "red"))
            if settings().model:
                errors.print(reading.plain(say(ANOTHER_WAY)))
            succeeded = False
    if as_json:
        print(json.dumps(result, ensure_ascii=False, indent=1))
    return succeeded
