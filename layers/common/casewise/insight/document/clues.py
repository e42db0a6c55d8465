"""What every exported document has: an opening, its clues with their records, and what remains to check."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from casewise.db import events, users
from casewise.domain.types import Words, words
from casewise.facts.sentences import COLON, SEMICOLON
from casewise.insight.context import Context
from casewise.insight.document.chart import COLOURS, EVENT, STEPS, Chart
from casewise.insight.document.exhibits import Exhibit, by_finding
from casewise.insight.document.names import Names
from casewise.insight.document.word import WordFile, chinese_number
from casewise.insight.leads import LeadEntry
from casewise.insight.report import Clue, LeadStatus, StaleReason
from casewise.insight.sections import HEADINGS, LEVEL_NAMES, STALE, STATUSES, parts_of, why_stale

NOTICE = words("线索是待核实的方向，不是对事实的认定。", "A clue is a lead to check, not a finding.")
FICTIONAL = words("本案纯属虚构。", "This case is fictional.")
STAMP = words("{author}　{now.year}年{now.month}月{now.day}日 {now:%H:%M}", "{author}, {now:%Y-%m-%d %H:%M}")
LEAD, LEADS = words("线索（{zh}）", "Lead {en}"), words("线索（{zh}）", "Leads {en}")
LEAD_HEADING = words("（{zh}）{title}", "Lead {en}. {title}")
STANDING = words("{marks}。", "{marks}.")
LEVEL, STATUS = words("等级：{}", "Level: {}"), words("状态：{}", "Status: {}")
CHART = words("{lead}所引记录的时间分布", "{lead}: its records over time")
COUNTS = words("第{at}栏：每{step}的{kind}条数。{line}", "Panel {at}: {kind} per {step}. {line}")
AMOUNTS = words(
    "第{at}栏：每根竖线是一笔，高度为金额（{currency}），画出 {n:,} 笔。{line}",
    "Panel {at}: each mark is one amount ({currency}), {n:,} drawn. {line}",
)
EVENTS = words("虚线：本案的事件日期。", "Dashed lines: the days of the case's events.")
ALL_ROWS = words("{line}（全部 {total:,} 条记录）", "{line} (records: {total:,})")
FIRST_ROWS = words("{line}（{total:,} 条记录中最早的 {n} 条）", "{line} (the first {n} of {total:,} records)")
LARGEST_ROWS = words("{line}（{total:,} 条记录中金额最大的 {n} 条）", "{line} (the largest {n} of {total:,} records)")
NO_ROWS = words("本案中没有这条线索所引的记录。", "The case does not hold the records that this lead cites.")
EVIDENCE_TITLES = [words("序号", "No."), words("内容", "What the records show")]
HISTORY = words("处理记录", "History")
HISTORY_TITLES = [words("时间", "Time"), words("人员", "Author"), words("状态", "Status"), words("备注", "Note")]
TO_CHECK = words("待核实事项", "What remains to check")
RECHECK = words("依据已变，须重新核对。", "It is stale, so check it again.")
NOTHING_TO_CHECK = words("现有线索没有列出待核实的事项。", "No lead lists anything to check.")


@dataclass(frozen=True)
class Item:
    """A clue as a document has it."""

    number: int
    clue: Clue
    exhibits: list[Exhibit]
    basis: Context | None
    """None for a lead of the analyst's own."""
    history: list[LeadEntry] = field(default_factory=list)

    @property
    def status(self) -> LeadStatus | None:
        return self.clue.lead.status if self.clue.lead else None

    @property
    def is_open(self) -> bool:
        return self.status in (None, "pursue")


class Document(WordFile):
    def __init__(self, names: Names, title: str | Words) -> None:
        self.names, self.case = names, names.case
        case, author = self.case, users.names(self.case, [self.case.user.id])[self.case.user.id]
        super().__init__(case.language, author)
        self.events = events.of_case(case)
        self.add(names.of_typed(f"{case.name}\n{self.say(title)}"), "Title")
        self.add(self.fill(STAMP, author=author, now=datetime.now(UTC).astimezone(case.zone)), "Subtitle")

    def fill(self, template: Words, *values: object, **named: object) -> str:
        return self.say(template).format(*values, **named)

    def sentences(self, *texts: str | Words) -> str:
        return ("" if self.chinese else " ").join(filter(None, map(self.say, texts)))

    def notice(self) -> str:
        return self.sentences(NOTICE, FICTIONAL if self.case.fictional else "")

    def name_of(self, item: Item) -> str:
        return self.names_of([item])

    def names_of(self, items: Iterable[Item]) -> str:
        numbers = sorted({item.number for item in items})
        template = LEADS if len(numbers) > 1 else LEAD
        zh, en = "）（".join(map(chinese_number, numbers)), ", ".join(map(str, numbers))
        return self.fill(template, zh=zh, en=en) if numbers else ""

    def title_of(self, item: Item) -> str:
        return (self.names.of_report if item.basis else self.names.of_typed)(item.clue.title)

    def standing(self, item: Item) -> str:
        """No signal grades an analyst's own lead, so it shows no level."""
        marks = [self.fill(LEVEL, self.say(LEVEL_NAMES[item.clue.level])) if item.basis else item.clue.type]
        marks += [self.fill(STATUS, self.say(STATUSES[item.status])), *([self.say(STALE)] if item.clue.stale else [])]
        return self.fill(STANDING, marks=self.say(SEMICOLON).join(marks))

    def warn(self, reasons: list[StaleReason]) -> None:
        if reasons:
            self.add("", opening=why_stale(reasons, self.language))

    def clue(self, item: Item) -> None:
        heading = self.fill(LEAD_HEADING, zh=chinese_number(item.number), en=item.number, title=self.title_of(item))
        self.add(heading, "Heading 2")
        self.add("", opening=self.standing(item))
        self.warn(item.clue.stale_reasons)
        parts = {name: list(map(self.names.of_report, lines)) for name, lines in parts_of(item.clue).items()}
        for name in ("observation", "reason", "innocent"):
            for line in parts.get(name, []):
                self.add(line, opening=self.say(HEADINGS[name]) + self.say(COLON))
        self._history(item.history)
        self._chart(item)
        evidence, semicolon = parts.get("evidence", []), self.say(SEMICOLON)
        findings = (semicolon.join(evidence[at] for at in places) for places in by_finding(item.clue))
        lines = [[str(number), finding] for number, finding in enumerate(findings, 1)]
        # The lines of an analyst's own lead only count its records, as the tables below do too.
        self.table(HEADINGS["evidence"], EVIDENCE_TITLES, lines if item.basis else [])
        for one in item.exhibits:
            caption = ALL_ROWS if len(one.rows) == one.total else LARGEST_ROWS if one.amounts else FIRST_ROWS
            self.table(self.fill(caption, line=one.about, total=one.total, n=len(one.rows)), one.titles, one.rows)
        if not item.exhibits:
            self.add(NO_ROWS, "Note")

    def _history(self, history: list[LeadEntry]) -> None:
        authors = users.names(self.case, (entry.author for entry in history)) if history else {}
        rows: list[list[str | Words]] = [
            [
                f"{entry.create_at.astimezone(self.case.zone):%Y-%m-%d %H:%M}",
                authors[entry.author],
                STATUSES[entry.status],
                self.names.of_typed(entry.note),
            ]
            for entry in history
        ]
        self.table(HISTORY, HISTORY_TITLES, rows)

    def _chart(self, item: Item) -> None:
        dated = [(one, one.kind) for one in item.exhibits if one.kind]
        if not dated:
            return
        chart = Chart([one.panel for one, _ in dated], [event.day for event in self.events])
        legend = []
        for at, ((one, kind), colour) in enumerate(zip(dated, COLOURS, strict=False), 1):
            unit = "元" if self.chinese and one.currency == "CNY" else one.currency or "—"
            values = {"step": self.say(STEPS[chart.step]), "kind": self.say(kind.label), "n": len(one.amounts)}
            meaning = self.fill(AMOUNTS if one.amounts else COUNTS, at=at, line=one.line, currency=unit, **values)
            legend.append((colour, meaning))
        legend += [(EVENT, self.say(EVENTS))] if chart.events else []
        self.figure(self.fill(CHART, lead=self.name_of(item)), chart.png(), legend)

    def to_check(self, items: list[Item], steps: list[str]) -> None:
        """A lead that is explained or dismissed leaves nothing to check, unless what it rested on has changed."""
        self.section(TO_CHECK)
        lines = []
        for item in items:
            checks = [self.say(RECHECK)] if item.clue.stale else []
            checks += map(self.names.of_report, item.clue.next_actions if item.is_open else [])
            if checks:
                stop = self.fill(STANDING, marks="")
                said = self.sentences(*(check.rstrip("。.") + stop for check in checks))
                lines.append(self.name_of(item) + self.say(COLON) + said)
        self.numbered([*lines, *steps])
        if not (lines or steps):
            self.add(NOTHING_TO_CHECK)
