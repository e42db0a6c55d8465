"""The words for units, and the facts that each may describe."""

import re
from decimal import Decimal

from casewise.domain.facts import Unit

Measure = dict[Unit, Decimal]
"""For each unit of fact that a word fits, how many of that unit one of the word is."""


def _same(*units: Unit) -> Measure:
    return dict.fromkeys(units, Decimal(1))


def _lasting(seconds: int) -> Measure:
    return {"seconds": Decimal(seconds), "hours": Decimal(seconds) / 3600}


TALLY = _same("contacts", "count")
ANY = _same(
    "calls", "texts", "transfers", "months", "days", "hours", "seconds", "percent", "money", "contacts", "count", "hour"
)
PERCENT, MONEY, CALLS, MONTHS = _same("percent"), _same("money"), _same("calls"), _same("months")
SECONDS = _lasting(1)
RATIO: Measure = {}
"""No fact is a ratio or a fraction, so such a figure is the model's own arithmetic."""

_DAYS = _same("days") | _lasting(86_400)
_WORDS: list[tuple[str, str, Measure]] = [
    ("%|个百分点", r"per ?cent|percentage points?", PERCENT),
    ("成(?![为功员立])", "", {"percent": Decimal(10)}),
    ("个多?(?:连续的?|自然)?月份?", "months?", MONTHS),
    ("年", "years?", {"months": Decimal(12), "days": Decimal(365)}),
    ("周(?![末期边围])|个?星期", "weeks?", {"days": Decimal(7)}),
    (
        "天|日|个(?:不同的?|工作|节假?|自然)?日[子期]?|[个晚]?夜(?!间)晚?|晚(?![间上])",
        "days?|nights?(?![- ](?:calls?|time))",
        _DAYS,
    ),
    ("个?多?小时", "hours?|hrs?|h", _lasting(3600)),
    ("分钟", "minutes?|mins?", _lasting(60)),
    ("秒钟?", "seconds?|secs?|s", SECONDS),
    ("元|块钱?", "yuan|rmb|cny|dollars?|euros?|pounds?", MONEY),
    ("[条次]短信", "texts?|sms|messages?", _same("texts")),
    ("笔|次(?=转账|交易)", "transfers?|payments?|transactions?", _same("transfers")),
    ("通(?!话)|[次个](?=通话(?!对)|电话(?!号)|呼叫)", "calls?", CALLS),
    ("倍", "x|-?fold|times (?:as|more|higher|the|that)", RATIO),
    ("[次回]", "times?|occasions?", _same("calls", "texts", "transfers")),
    ("条", "records?|rows?", _same("calls", "texts", "transfers", "count")),
    ("个号码|[个名位人对段组项]", "numbers?|contacts?|people|persons?|subjects?|pairs?|runs?|signals?|clues?", TALLY),
]
_MEASURES = {f"u{n}": measure for n, (_, _, measure) in enumerate(_WORDS)}
_SMALL_WORDS = "of|in|on|at|to|and|or|for|from|over|per|the|out|vs|with|by|a|an|any|every|is|are|was|were"
_ADJECTIVE = rf"(?!(?:{_SMALL_WORDS})\b)[a-z-]{{2,14}} "
_EMPHASIS = r"[*_`]{0,3}\+?"
_CHINESE = re.compile(
    f"{_EMPHASIS} ?[多余]?(?:" + "|".join(f"(?P<u{n}>{zh})" for n, (zh, _, _) in enumerate(_WORDS)) + ")"
)
_ENGLISH = re.compile(
    f"{_EMPHASIS}[ -]?(?:of (?:the |these |their )?)?(?:{_ADJECTIVE}){{0,2}}?(?:"
    + "|".join(f"(?P<u{n}>{en})" for n, (_, en, _) in enumerate(_WORDS) if en)
    + ")(?![a-z])",
    re.IGNORECASE,
)
_LINK = r"[ *:：=|(（]*(?:[为是达有共计约了至高多]|of|was|is|were|are|total(?:led|s)?|reached|[ *]){0,6}$"
_BEFORE = [
    (re.compile(f"(?:月数|(?:month count|of months|months ?[:=])){_LINK}", re.IGNORECASE), MONTHS),
    (re.compile(f"(?:次数|通话量?|(?:call count|of calls|total calls|calls ?[:=])){_LINK}", re.IGNORECASE), CALLS),
    (re.compile(r"(?:[¥￥$€£]|RMB|CNY|USD|金额[为是达约:：]*) ?$"), MONEY),
]


def measure_after(text: str, at: int) -> tuple[Measure, int] | None:
    """The unit that stands at this place, and where it ends."""
    match = _CHINESE.match(text, at) or _ENGLISH.match(text, at)
    return (_MEASURES[match.lastgroup or ""], match.end()) if match else None


def measure_before(lead: str) -> Measure | None:
    """The unit in `total calls: 218`."""
    return next((measure for pattern, measure in _BEFORE if pattern.search(lead)), None)
