"""The Word document of an export. All text goes in as plain runs, so none of it is ever markup."""

import io
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime

from casewise.db import users
from casewise.db.scope import CaseScope
from casewise.domain.types import Words, words
from casewise.facts.values import render
from casewise.insight import rules
from casewise.insight.context import Context
from casewise.insight.leads import Lead
from casewise.insight.report import Clue, Report, StaleReason
from casewise.insight.sections import HEADINGS, LEVEL_NAMES, STALE, STATUSES, byline, parts_of, why_stale

DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
NOTICE = words("线索是待核实的方向，不是结论。", "A clue is a lead to check, not a finding.")
FICTIONAL = words("本案纯属虚构。", "This case is fictional.")
CLEARED = words(
    "以下摘要写于分析之时。线索 {clues} 已被排除或已有正常解释。",
    "The summary below dates from the analysis. Dismissed or explained: {clues}.",
)
UNFINISHED = words("这条回答中途中断，内容不完整。", "This answer was interrupted, and is incomplete.")
DOUBTS = words("标有 [?] 的数字与句中各方的记录对不上。", "A figure marked [?] matches no record of the parties named.")
PREDATES = words("此后又导入了文件，本分析未计入。", "Files imported since are not counted in this analysis.")
METHOD = words(
    "号码对指一个本方号码与一个对方号码。取其有通话的自然月（短信不计），按相邻月份分段，保留达到筛选长度的各段；"
    "月数和次数是各段之和。信号由程序对全部号码对计算，以对象自己的通话习惯为基线，阈值见下。证据中的数字均取自记录，"
    "所引记录见随附工作簿。",
    "A pair is one own number and one other number. The calendar months in which it has a call (texts do not count) are"
    " split into runs of adjacent months, and months and calls are summed over the runs that are long enough. Signals"
    " are computed over every pair, against each subject's own habits, with the thresholds below. Every figure in the"
    " evidence comes from the records, which the accompanying workbook holds.",
)
FILE_TITLES = [
    words("文件", "File"),
    words("时区", "Zone"),
    words("读取", "Read"),
    words("入库", "Stored"),
    words("重复", "Duplicate"),
    words("拒收", "Rejected"),
    words("SHA-256", "SHA-256"),
]
HISTORY_TITLES = [words("时间", "Time"), words("人员", "Author"), words("状态", "Status"), words("备注", "Note")]


class Document:
    def __init__(
        self, case: CaseScope, numbers: Callable[[str], str], typed: Callable[[str], str], undone: set[int]
    ) -> None:
        """`numbers` treats a report's text, and `typed` what people wrote: file names, filters and notes."""
        import docx
        from docx.oxml.ns import qn

        self.case, self.numbers, self.typed, self.undone = case, numbers, typed, undone
        self.file = docx.Document()
        self._style_ids = {style.name: style.style_id for style in self.file.styles}
        properties = self.file.core_properties
        self.exporter = users.names(case, [case.user.id])[case.user.id]
        properties.author, properties.comments = NOT_XML.sub("", self.exporter), ""
        properties.created = properties.modified = datetime.now(UTC)
        self.file.styles["Normal"].element.get_or_add_rPr().get_or_add_rFonts().set(qn("w:eastAsia"), "SimSun")

    def content(self) -> bytes:
        buffer = io.BytesIO()
        self.file.save(buffer)
        return buffer.getvalue()

    def report(self, title: str, report: Report | None, prose: str, finished: bool, stale: list[StaleReason]) -> None:
        self._opening(title)
        self._warn(stale)
        if not finished:
            self._add(UNFINISHED, "Intense Quote")
        if report:
            self._add(byline(report))
            if cleared := [clue.id for clue in report.clues if clue.lead and clue.lead.status != "pursue"]:
                self._add(self._say(CLEARED).format(clues=", ".join(cleared)), "Intense Quote")
            self._add(HEADINGS["summary"], "Heading 1")
            self._add(report.summary)
            self._list(f"{metric.label}: {metric.value}" for metric in report.metrics)
            if report.clues:
                self._add(HEADINGS["clues"], "Heading 1")
            for clue in report.clues:
                self._clue(clue)
            self._add(HEADINGS["steps"], "Heading 1")
            self._list((f"{step.title} — {step.purpose}".strip(" —") for step in report.next_steps), "List Number")
            self._add(HEADINGS["caveats"], "Heading 1")
            self._list(report.caveats)
        if prose and not (report and report.author == "rules"):
            self._add(words("模型的解读", "The model's interpretation"), "Heading 1")
            for line in filter(str.strip, re.sub(r"\\([^\w\s])", r"\1", prose).splitlines()):
                self._add(line)
            if "[?]" in prose:
                self._add(DOUBTS, "Intense Quote")

    def citations(self, sentences: list[str]) -> None:
        if sentences:
            self._add(HEADINGS["citations"], "Heading 1")
            self._list(sentences)

    def leads(self, leads: list[Lead]) -> None:
        self._opening(self._say(HEADINGS["clues"]))
        for lead in leads:
            self._clue(lead.clue)
            self._add(words("处理记录", "History"), "Heading 3")
            names = users.names(self.case, (entry.author for entry in lead.history))
            rows = [
                [self._time(e.create_at), names[e.author], STATUSES[e.status], self.typed(e.note)] for e in lead.history
            ]
            self._table(HISTORY_TITLES, rows)

    def method(self, context: Context, names: list[str]) -> None:
        """`names` are the leads that this context is for, where there are several contexts."""
        self._add(f"{self._say(words('方法', 'Method'))} {', '.join(names)}".strip(), "Heading 1")
        self._add(METHOD)
        later = [PREDATES] if context.through < self.case.last_import() else []
        self._list([*rules.basis(context, self.case.language), *later])
        self._add(words("筛选条件", "Filters"), "Heading 2")
        filters = context.filters.model_dump(mode="json")
        shown = {
            name: ", ".join(value) if isinstance(value, list) else value for name, value in filters.items() if value
        }
        self._list(self.typed(f"{name}: {value}") for name, value in shown.items())
        self._add(words("来源文件", "Source files"), "Heading 2")
        gone = self._say(words("（已撤销）", " (undone)"))
        self._table(
            FILE_TITLES,
            [
                [
                    self.typed(f.filename) + (gone if f.no in self.undone else ""),
                    f.timezone,
                    f.rows_read,
                    f.stored,
                    f.duplicates,
                    f.rejected,
                    f.sha256,
                ]
                for f in context.imports
            ],
        )
        self._add(words("阈值", "Thresholds"), "Heading 2")
        limits = (f"{t.label}: {render(t.value, t.unit, self.case.language)}" for t in context.thresholds.values())
        self._add("; ".join(limits))

    def _opening(self, title: str) -> None:
        self._add(self.typed(f"{self.case.name} · {title}"), "Title")
        stamp = f"{self.exporter}, {self._time(datetime.now(UTC))} ({self.case.timezone})"
        self._add(f"{self._say(words('导出：', 'Exported by '))}{stamp}")
        self._add(f"{self._say(NOTICE)} {self._say(FICTIONAL)}" if self.case.fictional else NOTICE)

    def _clue(self, clue: Clue) -> None:
        marks = [LEVEL_NAMES[clue.level], STATUSES[clue.lead.status if clue.lead else None]]
        marks += [STALE] if clue.stale else []
        self._add(" ".join([clue.id, *(f"[{self._say(mark)}]" for mark in marks), clue.title]), "Heading 2")
        self._warn(clue.stale_reasons)
        who = f" · {clue.subjects.own} ↔ {clue.subjects.other_name} {clue.subjects.other_phone}"
        self._add(clue.type + who if clue.subjects.own else clue.type)
        for name, lines in parts_of(clue).items():
            self._add(HEADINGS[name], "Heading 3")
            self._list(lines, "List Bullet" if name in ("evidence", "checks") else None)

    def _warn(self, reasons: list[StaleReason]) -> None:
        if reasons:
            self._add(why_stale(reasons, self.case.language), "Intense Quote")

    def _say(self, text: object) -> str:
        return text.say(self.case.language) if isinstance(text, Words) else NOT_XML.sub("", str(text))

    def _time(self, moment: datetime) -> str:
        return f"{moment.astimezone(self.case.zone):%Y-%m-%d %H:%M}"

    def _add(self, text: str | Words, style: str | None = None) -> None:
        # `add_paragraph` goes through every style of the template each time, which takes a millisecond.
        paragraph = self.file.element.body.add_p()
        paragraph.style = style and self._style_ids[style]
        paragraph.add_r().text = self.numbers(self._say(text))

    def _list(self, lines: Iterable[str | Words], style: str | None = "List Bullet") -> None:
        for line in lines:
            self._add(line, style)

    def _table(self, titles: list[Words], rows: Sequence[Sequence[object]]) -> None:
        table = self.file.add_table(0, len(titles), "Light Grid Accent 1")
        for values in [titles, *rows]:
            for cell, value in zip(table.add_row().cells, values, strict=True):
                cell.text = self._say(value)
