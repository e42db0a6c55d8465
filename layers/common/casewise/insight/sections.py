"""The headings under which a report is printed, in a terminal or a document."""

from casewise.domain.types import words
from casewise.insight.report import Report

HEADINGS = {
    "summary": words("摘要", "Summary"),
    "clues": words("线索", "Clues"),
    "evidence": words("证据", "Evidence"),
    "reason": words("理由", "Why it stands out"),
    "innocent": words("正常解释", "Innocent explanation"),
    "checks": words("建议核验", "What to check"),
    "steps": words("下一步", "Next steps"),
    "caveats": words("注意事项", "Caveats"),
}
LEVEL_NAMES = {"high": words("高", "high"), "medium": words("中", "medium"), "low": words("低", "low")}


def byline(report: Report) -> str:
    if report.author == "rules":
        return words("规则生成的报告（未使用模型）", "Rule-based report (no model)").say(report.language)
    checked = words(f"由模型 {report.model} 撰写，数字已核对", f"Written by the model {report.model}; figures checked")
    return checked.say(report.language)
