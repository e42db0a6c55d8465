"""One answer of an analysis, which is a report, a model's prose, or both."""

import re

from casewise.db.scope import Record
from casewise.domain.types import words
from casewise.facts.sentences import COLON, SEMICOLON
from casewise.insight.document.clues import Document, Item
from casewise.insight.report import Report, without_fence
from casewise.insight.sections import HEADINGS, byline

CLEARED = words(
    "以下摘要写于分析之时。{}已被排除或已有正常解释。",
    "The summary below dates from the analysis. Dismissed or explained: {}.",
)
UNFINISHED = words("这条回答中途中断，内容不完整。", "This answer was interrupted, and is incomplete.")
INTERPRETATION = words("模型的解读", "The model's interpretation")
DOUBTS = words("标有 [?] 的数字与句中各方的记录对不上。", "A figure marked [?] matches no record of the parties named.")


def write(document: Document, message: Record, report: Report | None, items: list[Item]) -> None:
    plain = document.names.of_report
    if message["status"] != "DONE":
        document.add("", opening=UNFINISHED)
    if report:
        _report(document, report, items)
    prose = without_fence(message["content"])
    if prose and not (report and report.author == "rules"):
        document.section(INTERPRETATION)
        for line in filter(str.strip, re.sub(r"\\([^\w\s])", r"\1", prose).splitlines()):
            document.add(plain(line))
        if "[?]" in prose:
            document.add("", opening=DOUBTS)
    if message["citations"]:
        document.section(HEADINGS["citations"])
        document.numbered([plain(citation["text"]) for citation in message["citations"]])


def _report(document: Document, report: Report, items: list[Item]) -> None:
    plain = document.names.of_report
    document.section(HEADINGS["summary"])
    if cleared := document.names_of(item for item in items if not item.is_open):
        document.add("", opening=document.fill(CLEARED, cleared))
    document.add(plain(report.summary))
    metrics = (metric.label + document.say(COLON) + metric.value for metric in report.metrics)
    document.add(document.say(SEMICOLON).join(metrics), "Note")
    document.add(byline(report), "Note")
    if items:
        document.section(HEADINGS["clues"])
    for item in items:
        document.clue(item)
    document.to_check(items, [plain(f"{step.title} — {step.purpose}".strip(" —")) for step in report.next_steps])
    document.section(HEADINGS["caveats"])
    document.numbered(list(map(plain, report.caveats)))
