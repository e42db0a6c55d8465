"""How an insight session runs."""

from casewise.agent.opening import Manner
from casewise.domain.types import words
from casewise.insight.compose import report_by_rules
from casewise.insight.fence import FencedOutput

FIRST_ROUND = words(
    "请研判这批持续联系数据，给出报告：摘要、分级线索和下一步。",
    "Analyse these continuous contacts and write the report: a summary, graded clues and next steps.",
)
INSIGHT_MANNER = Manner(FencedOutput, "followup", FIRST_ROUND, report_by_rules)
