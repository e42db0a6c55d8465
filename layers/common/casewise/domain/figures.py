"""Finds the figures, dates and times that a text states, and says whether a fact bears each one out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from casewise.domain import measures
from casewise.domain.facts import Unit, Value
from casewise.domain.measures import Measure
from casewise.domain.numerals import CHINESE_CHARACTERS, ENGLISH_WORDS, SCALES, chinese_value, english_value

ROUNDING = Decimal("0.1")
"""Honest rounding moves a figure by at most this share of it."""
MONTH_NAMES = "January February March April May June July August September October November December".split()  # noqa: SIM905
VAGUE_WORDS = ["dozens", "hundreds", "thousands", "millions", "half", "twice", "double", "triple"]
_NARROW = str.maketrans("０１２３４５６７８９．％－／−", "0123456789.%-/-")

_ZH = f"[{CHINESE_CHARACTERS}]"
_N = f"(?:[0-9]{{1,2}}|{_ZH}{{1,3}})"
_ZH_MONTH = f"{_N} ?月份?(?: ?{_N} ?[日号])?"
_WORD = "(?i:" + "|".join(sorted(ENGLISH_WORDS, key=len, reverse=True)) + ")"
_MONTH = "(?:" + "|".join(f"{name[:3]}(?:{name[3:]}|t?\\.)?" for name in MONTH_NAMES) + ")"
_DAY = "[0-9]{1,2}(?![0-9])(?:st|nd|rd|th)?"
_CLOCK = r"(?:[ T][0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?)?"
_FIGURE = re.compile(
    "|".join(
        [
            r"(?P<skip>\[[PNA][0-9]+\]|\{[A-Za-z][0-9]+\.\w+\}|(?<![A-Za-z])[RSTOMDCPNA][0-9]+(?![0-9])"
            rf"|第 ?(?:[0-9]+|{_ZH}+)|(?:周|星期|礼拜)[一二三四五六])",
            rf"(?P<iso>[12][0-9]{{3}}(?P<sep>[-/.])[0-9]{{1,2}}(?:(?P=sep)[0-9]{{1,2}}{_CLOCK})?(?![0-9%]))",
            rf"(?P<zh_date>(?P<year>[12][0-9]{{3}}|[一二][〇零九]{_ZH}{{2}}) ?年(?: ?{_ZH_MONTH})?|{_ZH_MONTH})",
            rf"(?P<en_date>(?<![A-Za-z])(?:{_DAY} (?:of )?)?{_MONTH}(?![a-z])(?: {_DAY})?(?:,? [12][0-9]{{3}})?)",
            rf"(?P<clock>[0-9]{{1,2}}(?:[:：][0-9]{{2}}){{1,2}}(?: ?(?i:[ap]\.?m\b))?|[0-9]{{1,2}} ?(?i:[ap]\.?m\b)"
            rf"|{_N} ?(?:点(?!{_ZH})|时(?![间段空长])))",
            rf"(?P<fraction>(?!百分之){_ZH}+分之{_ZH}+|(?<![A-Za-z]){_WORD}[ -]"
            r"(?:third|quarter|fifth)s?\b(?![ -]part))",
            r"(?P<vague>[数几上][十百千万]+|十[几数]|(?<![A-Za-z])(?i:dozens|hundreds|thousands|millions)\b)",
            r"(?P<half>一半|[过近]半(?![年个夜])数?|半数|半(?=年|个?[月小])"
            r"|(?<![A-Za-z])(?i:half)(?: an?\b)?(?![a-z]))",
            r"(?P<twice>(?<![A-Za-z])(?i:twice|double|triple)(?![a-z-]))",
            r"(?P<share>百分之 ?)?(?:(?P<digits>[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)?)"
            r"(?P<scale> ?[多余]?(?:[千万亿]|k\b)| (?:thousand|million|billion)\b)?"
            rf"|(?P<chinese>{_ZH}+(?:点{_ZH}+)?))",
            rf"(?P<english>(?<![A-Za-z]){_WORD}(?:(?:[ -]|(?<=[dn]) and ){_WORD})*(?![A-Za-z]))",
        ]
    )
)
_LIST_LEAD = re.compile(r"(?:^|\n)[ #*>-]*[(（]?$|(?i:clue|step|lead|线索|步骤|no\.|#) ?$")
_POINTS_AT = re.compile(r"(?:[同每这那上下前后唯任某另之统单进]|\b(?:no|any|every|which|this) )$")
_ABOUT = re.compile(r"(?:约|大概|~|≈|(?i:about|around|roughly|approximately|some))[ 为有]*$")
_OVER = re.compile(r"(?:超过|超|逾|至少|多于|高于|不少于|[>≥]|(?i:over|more than|at least|above))[ 了]*$")
_UNDER = re.compile(
    r"(?:(?<![最附])近|不到|不足|少于|低于|[<≤]|(?i:nearly|almost|under|less than|fewer than|below)) ?$"
)
_RANGE = re.compile(r" ?(?:[-–~～至到]|to|and|or|和|或) ?[0-9]+(?:\.[0-9]+)?")


@dataclass(frozen=True)
class Quantity:
    start: int
    end: int
    low: Decimal
    high: Decimal
    measure: Measure

    def agrees(self, value: Value, unit: Unit) -> bool:
        if value is None:
            return False
        if unit in ("month", "date", "time"):
            return self.measure is measures.ANY and self.low <= int(str(value)[:4]) <= self.high
        if unit == "party":
            return self.measure is measures.TALLY and self.low <= str(value).count("[") <= self.high
        if unit not in self.measure:
            return False
        return self.low <= abs(Decimal(str(value))) / self.measure[unit] <= self.high


@dataclass(frozen=True)
class Moment:
    """`parts` is year, month, day, hour, minute and second, with None for what the text leaves out."""

    start: int
    end: int
    parts: tuple[int | None, ...]

    def agrees(self, value: Value, unit: Unit) -> bool:
        if value is None or unit not in ("month", "date", "time", "hour"):
            return False
        known = [None, None, None, int(value), 0, 0] if unit == "hour" else _integers(str(value))
        return all(part in (None, *known[at : at + 1]) for at, part in enumerate(self.parts))


Figure = Quantity | Moment


def figures_in(text: str, start: int = 0) -> Iterator[Figure]:
    """What stands before `start` is context only."""
    text = text.translate(_NARROW)
    done = start
    for match in _FIGURE.finditer(text, start):
        if match["skip"] or match.start() < done:
            continue
        lead = text[max(0, match.start() - 24) : match.start()]
        is_moment = match["iso"] or match["zh_date"] or match["en_date"] or match["clock"]
        if figure := (_moment if is_moment else _quantity)(match, lead):
            done = figure.end
            yield figure


def _integers(text: str) -> list[int | None]:
    return [int(part) if part.isascii() else int(chinese_value(part)) for part in re.findall(f"[0-9]+|{_ZH}+", text)]


def _moment(match: re.Match[str], lead: str) -> Moment | None:
    text, parts = match[0], _integers(match[0])
    if match["clock"]:
        afternoon = "p" in text.lower() or re.search("(?:下午|晚上?|夜[里间]|深夜) ?$", lead)
        if text[0] in "一两三这" and not (afternoon or re.search("[晨午夜上] ?$", lead)):
            return None  # 一点 is "a little", 两点 "two points"
        hour = parts[0] or 0
        if afternoon and hour < 12 and ("p" in text.lower() or hour > 5 or "下午" in lead):
            hour += 12
        elif hour == 24 or (hour == 12 and "a" in text.lower()):
            hour = 0
        parts = [None, None, None, hour, *parts[1:]]
    elif match["en_date"]:
        if text == "May" and not re.search(
            r"\b(?:in|since|until|from|to|of|after|before|and|by|through) $", lead, re.I
        ):
            return None
        month = next(n for n, name in enumerate(MONTH_NAMES, 1) if name[:3] in text)
        numbers = [part or 0 for part in parts]
        parts = [next((n for n in numbers if n > 99), None), month, next((n for n in numbers if n <= 99), None)]
    elif match["zh_date"] and not match["year"]:
        if text[0] == "一" and _POINTS_AT.search(lead):
            return None
        parts = [None, *parts]
    return Moment(*match.span(), tuple(parts))


def _quantity(match: re.Match[str], lead: str) -> Quantity | None:
    text, word = match.string, match[0].lower()
    start, end = match.span()
    measure, after = measures.measure_after(text, end) or (None, end)
    if match["fraction"] or (match["twice"] and (word != "twice" or re.match(" (?:as|the|that)", text[end:]))):
        return Quantity(start, end, Decimal(0), Decimal(0), measures.RATIO)
    if match["twice"]:
        return Quantity(start, end, Decimal(2), Decimal(2), measures.ANY)
    if match["vague"]:
        least = Decimal(SCALES[word[:-1]]) if word.isascii() else chinese_value(word.strip("数几上"))
        return Quantity(start, after, least, least * (2 if word[0] == "十" else 10), measure or measures.ANY)
    if match["half"]:
        return _half(match, lead, measure, after)
    value, step = _value(match)
    if match["share"]:
        measure, after = measures.PERCENT, end
    elif measure is None and (ranged := _RANGE.match(text, end)):
        measure = (measures.measure_after(text, ranged.end()) or (None,))[0]
    if _states_nothing(match, lead, value, measure):
        return None
    if measure is None:
        measure = measures.measure_before(lead) or measures.ANY
    return Quantity(start, after, *_bounds(value, step, lead, text[start : after + 3]), measure)


def _half(match: re.Match[str], lead: str, measure: Measure | None, after: int) -> Quantity | None:
    if re.search("(?:[上下前后]|first |second |latter )$", lead) or (measure is None and " " in match[0]):
        return None
    if measure is not None and match[0].lower() in ("半", "half a", "half an"):
        return Quantity(match.start(), after, *_bounds(Decimal("0.5"), Decimal("0.1"), lead, ""), measure)
    low, high = (50, 100) if match[0][0] == "过" or _OVER.search(lead) else (0, 50) if _UNDER.search(lead) else (45, 55)
    return Quantity(*match.span(), Decimal(low), Decimal(high), measures.PERCENT)


def _value(match: re.Match[str]) -> tuple[Decimal, Decimal]:
    """The value, and the size of its last written digit."""
    if match["digits"]:
        written = Decimal(match["digits"].replace(",", "")[:60])
        name = (match["scale"] or "").strip(" 多余")
        scale = 1000 if name == "k" else SCALES.get(name, 1)
    else:
        words = (match["chinese"] or match["english"])[:60]
        scale = SCALES[words[-1]] if words[-1] in "万亿" else 1
        written = (chinese_value(words) if match["chinese"] else english_value(words)) / scale
    return written * scale, Decimal(1).scaleb(min(int(written.as_tuple().exponent), 0)) * scale


def _states_nothing(match: re.Match[str], lead: str, value: Decimal, measure: Measure | None) -> bool:
    """List numbers, idioms, and words such as 一个 and "the two" that point and do not count."""
    following = match.string[match.end() : match.end() + 4]
    if match["digits"]:
        numbered = re.match(r"[.)）、:：](?![0-9])", following) or (not following and match.start())
        return bool(measure is None and value < 100 and numbered and _LIST_LEAD.search(lead))
    if match["share"]:
        return False
    if match[0] in ("万一", "一一", "三三两两") or (value == 1 and (_POINTS_AT.search(lead) or following == " of ")):
        return True
    if measure is None:
        return len(match[0]) < 2 or match[0] == "千万" or value in (1, 2)
    return value in (1, 2) and (measure is measures.TALLY or following.startswith("条"))


def _bounds(value: Decimal, step: Decimal, lead: str, own: str) -> tuple[Decimal, Decimal]:
    """The true values for which this figure is honest."""
    slack = value * ROUNDING
    if _OVER.search(lead) or re.search("[多余+]|以上", own):
        return value, value + max(value / 2, step)
    if _UNDER.search(lead) or "以下" in own:
        return value - max(2 * slack, step / 2), value
    if _ABOUT.search(lead) or "左右" in own:
        return value - slack, value + slack
    near = min(step / 2, slack if step >= 1 else step)
    return value - near, value + near
