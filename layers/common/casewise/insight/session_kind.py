"""How an insight session runs."""

from casewise.agent.opening import SessionKind
from casewise.agent.run import Run
from casewise.domain.types import words
from casewise.insight.fence import FencedOutput

FIRST_ROUND = words(
    "请研判这批持续联系数据，给出报告：摘要、分级线索和下一步。",
    "Analyse these continuous contacts and write the report: a summary, graded clues and next steps.",
)


def _by_rules(run: Run) -> None:
    # Not imported at the top, as a model's first token does not need the writer.
    from casewise.insight.compose import report_by_rules

    report_by_rules(run)


INSIGHT_KIND = SessionKind(FencedOutput, "followup", FIRST_ROUND, _by_rules)
