"""Finds the figures, dates and times that a text states."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Literal

from casewise.domain import measures
from casewise.domain.matching import Figure, Moment, Quantity
from casewise.domain.measures import Measure
from casewise.domain.numerals import CHINESE_CHARACTERS, ENGLISH_WORDS, SCALES, chinese_value, english_value

ROUNDING = Decimal("0.1")
"""Honest rounding moves a figure by at most this share of it."""
MONTH_NAMES = "January February March April May June July August September October November December".split()  # noqa: SIM905
VAGUE_WORDS = ["dozens", "hundreds", "thousands", "millions", "half", "twice", "double", "triple"]
_NARROW = str.maketrans("０１２３４５６７８９．％－／−", "0123456789.%-/-")

# Every repetition is bounded, so that no text makes the search slow or holds a stream back.
_ZH = f"[{CHINESE_CHARACTERS}]"
_ZHS = f"{_ZH}{{1,20}}"
IN_A_WORD = "(?:(?<=[A-Za-z0-9])(?<!RMB|CNY|USD))"
"""Digits that stand here belong to a name, such as R7 or IPv4."""
_N = f"(?:[0-9]{{1,2}}|{_ZH}{{1,3}})"
_TO = " ?[-–—~～至到、] ?"
_ZH_MONTH = f"{_N}(?: ?月份?(?: ?{_N} ?(?:[日号]|(?={_TO}{_N} ?[日号])))?|(?={_TO}{_N} ?月))"
_DURATION = re.compile(
    "(?=[0-9]{1,4} ?(?:小时|分|[hm]))(?:([0-9]{1,4}) ?(?:小时|h(?:ours?|rs?)?),? ?(?:and )?)?"
    "(?:([0-9]{1,4}) ?(?:分钟?|m(?:in(?:ute)?s?)?)"
    "(?:,? ?(?:and )?([0-9]{1,2}) ?(?:秒钟?|s(?:ec(?:ond)?s?)?))?)(?![a-z])"
)
_WORD = "(?i:" + "|".join(sorted(ENGLISH_WORDS, key=len, reverse=True)) + ")"
_MONTH = "(?:" + "|".join(f"{name[:3]}(?:{name[3:]}|t?\\.)?" for name in MONTH_NAMES) + ")"
_DAY = "[0-9]{1,2}(?![0-9])(?:st|nd|rd|th)?"
_CLOCK = r"(?:[ T][0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?)?"
_BEGINS = rf"(?=[0-9{CHINESE_CHARACTERS}数几上过近半]|[\[{{][A-Za-z][0-9]|(?<![A-Za-z])[A-Za-z])"
"""Spares trying every kind of figure at a place where none can begin."""
_FIGURE = re.compile(
    f"{_BEGINS}(?:"
    + "|".join(
        [
            rf"(?P<skip>\[[PNA][0-9]{{1,9}}\]|\{{[A-Za-z][0-9]{{1,9}}\.\w{{1,40}}\}}|{IN_A_WORD}[0-9]{{1,30}}"
            rf"|(?:(?<=第)|(?<=第 ))(?:[0-9]{{1,9}}|{_ZHS})|(?:(?<=周)|(?<=星期|礼拜))[一二三四五六]"
            r"|(?<=UTC[+-]|GMT[+-])[0-9]{1,2}(?::[03]0)?|(?<=东)八(?=区)|[2-5]G(?![A-Za-z])|24/7)",
            rf"(?P<iso>[12][0-9]{{3}}(?P<sep>[-/.])[0-9]{{1,2}}(?:(?P=sep)[0-9]{{1,2}}{_CLOCK})?(?![0-9%]))",
            rf"(?P<zh_date>(?P<year>[12][0-9]{{3}}|[一二][〇零九]{_ZH}{{2}}) ?年(?: ?{_ZH_MONTH})?|{_ZH_MONTH})",
            rf"(?P<en_date>(?<![A-Za-z])(?:{_DAY} (?:of )?)?{_MONTH}(?![a-z])(?: {_DAY})?(?:,? [12][0-9]{{3}})?)",
            rf"(?P<clock>[0-9]{{1,2}}(?:[:：][0-9]{{2}}){{1,2}}(?: ?(?i:[ap]\.?m\b))?|[0-9]{{1,2}} ?(?i:[ap]\.?m\b)"
            rf"|{_N} ?(?:点(?!{_ZH})|时(?![间段空长])))",
            rf"(?P<fraction>(?!百分之){_ZHS}分之{_ZHS}|(?<![A-Za-z]){_WORD}[ -]"
            r"(?:third|quarter|fifth)s?\b(?![ -]part))",
            r"(?P<vague>[数几上][十百千万]{1,3}|十[几数]|(?<![A-Za-z])(?i:dozens|hundreds|thousands|millions)\b)",
            r"(?P<half>一半|[过近]半(?![年个夜])数?|半数|半(?=年|个?[月小])"
            r"|(?<![A-Za-z])(?i:half)(?: an?\b)?(?![a-z]|-(?!hour|year|month)))",
            r"(?P<twice>(?<![A-Za-z])(?i:twice|double|triple)(?![a-z-]))",
            r"(?P<share>百分之 ?)?(?:(?P<digits>[0-9]{1,3}(?:,[0-9]{3}){1,6}(?![0-9])|[0-9]{1,30})"
            r"(?P<decimals>\.[0-9]{1,12})?"
            r"(?P<scale> ?[多余]?(?:[千万亿]|k\b)| (?:thousand|million|billion)\b)?"
            rf"|(?P<chinese>{_ZHS}(?:点{_ZH}{{1,6}})?)(?P<more>[多余][万亿])?)",
            rf"(?P<english>(?<![A-Za-z]){_WORD}(?:(?:[ -]|(?<=[dn]) and ){_WORD}){{0,9}}(?![A-Za-z]))",
        ]
    )
    + ")"
)
_LIST_LEAD = re.compile(r"(?:^|\n|[：；:;。] ?(?=[(（]))[ #*>-]*[(（]?\Z")
_LABEL = re.compile(r"(?i:\b(?:clue|step|lead|top|rank|no\.)|(?:^|[\n*#：；。，] ?)(?:线索|步骤|建议)|排名前?|#) ?\Z")
_POINTS_AT = re.compile(r"(?:[同每这那上下前后唯任某另之统单进]|\b(?:no|any|every|which|this) )$")
_IDIOM = re.compile(
    "一次性|一次又|一[天日](?:之?中|的)|一年(?:中|四季)|一成不变|一五一十|二次(?:核|确|分析|研判)"
    f"|(?:万一|万万|一一|两两|三三两两|五一|七七八八|千千万万)(?!{_ZH})"
    f"|{_ZH}个(?:方面|方向|问题|步骤|角度|维度|原因|可能|特[点征]|疑点)"
)
_ABOUT = re.compile(r"(?:约|大概|(?<![0-9])(?<![0-9] )~|≈|(?i:about|around|roughly|approximately|some))[ 为有*]*$")
_OVER = re.compile(
    r"(?:(?<![不未])(?:超过|超|多于|高于)|逾|至少|不少于|不低于|(?<=[^\n])>|≥"
    r"|(?i:over|more than|at least|above))[ 了*]*$"
)
_UNDER = re.compile(
    r"(?:(?<![最附])近|不到|不足|[不未]超过|少于|低于|[<≤]|(?i:nearly|almost|under|less than|fewer than|below))[ *]*$"
)
_RANGE = re.compile(r" ?(?:[-–~～至到]|to|and|or|和|或) ?[0-9]{1,12}(?:\.[0-9]{1,6})?")
_YEAR_BEFORE = re.compile(f"([12][0-9]{{3}}) ?年 ?{_N} ?月?份?{_TO}\\Z")
_MONTH_BEFORE = re.compile(f"({_N}) ?月 ?{_N} ?[日号]?{_TO}\\Z")
_YEAR_AFTER = re.compile(f"(?: ?[-–] ?| to | and | through ){_MONTH},? ([12][0-9]{{3}})")


def figures_in(text: str, start: int = 0) -> Iterator[Figure]:
    """What stands before `start` is context only."""
    text = text.translate(_NARROW)
    done = start
    for match in _FIGURE.finditer(text, start):
        if match["skip"] or match.start() < done:
            continue
        lead = _lead(text, match.start())
        if (lasting := _DURATION.match(text, match.start())) and (lasting[1] or lasting[3] or lasting[0][-1] == "分"):
            done = lasting.end()
            yield _duration(lasting, lead)
            continue
        is_moment = match["iso"] or match["zh_date"] or match["en_date"] or match["clock"]
        if figure := (_moment if is_moment else _quantity)(match, lead):
            done = figure.end
            yield figure


def as_bound(text: str, figure: Quantity) -> Quantity:
    """With all the values for which it is true. Of 18 months, "over 10" is true but too loose to be a quotation."""
    lead, own = _lead(text, figure.start), text[figure.start : figure.end + 3]
    if re.search("(?:近|nearly|almost)[ *]*$", lead, re.IGNORECASE) or re.search("[多余]", own):
        return figure
    side = _side(lead, own)
    if side == "over":
        return replace(figure, high=Decimal("Infinity"))
    return replace(figure, low=Decimal(0)) if side == "under" else figure


def _lead(text: str, at: int) -> str:
    return text[max(0, at - 24) : at]


def _integers(text: str) -> list[int | None]:
    return [int(part) if part.isascii() else int(chinese_value(part)) for part in re.findall(f"[0-9]+|{_ZH}+", text)]


def _duration(match: re.Match[str], lead: str) -> Quantity:
    """1分23秒, 2 h 5 min."""
    hours, minutes, seconds = (Decimal(part or 0) for part in match.groups())
    total, step = (hours * 60 + minutes) * 60 + seconds, Decimal(1 if match[3] else 60)
    return Quantity(*match.span(), *_bounds(total, step, lead, ""), measures.SECONDS)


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
        # January to November 2024. From November to March, the year is the later one's alone.
        later = _YEAR_AFTER.match(match.string, match.end())
        if later and not parts[0]:
            parts[0] = int(later[1]) - any(name[:3] in later[0] for name in MONTH_NAMES[: month - 1])
    elif match["zh_date"] and not match["year"]:
        if text[0] == "一" and _POINTS_AT.search(lead):
            return None
        # 2024年1月至11月
        earlier = _YEAR_BEFORE.search(lead)
        same_year = earlier and (_integers(earlier[0])[1] or 0) <= (parts[0] or 0)
        parts = [int(earlier[1]) if earlier and same_year else None, *parts]
    return Moment(*match.span(), tuple(parts))


def _quantity(match: re.Match[str], lead: str) -> Figure | None:
    text, word = match.string, match[0].lower()
    start, end = match.span()
    measure, after = measures.measure_after(text, end) or (None, end)
    if match["fraction"] or (match["twice"] and (word != "twice" or re.match(" (?:as|the|that)", text[end : end + 5]))):
        return Quantity(start, end, Decimal(0), Decimal(0), measures.RATIO)
    if match["twice"]:
        return Quantity(start, end, Decimal(2), Decimal(2), measures.ANY)
    if match["vague"]:
        least = Decimal(SCALES[word[:-1]]) if word.isascii() else chinese_value(word.strip("数几上"))
        return Quantity(start, after, least, least * (2 if word[0] == "十" else 10), measure or measures.ANY)
    if match["half"]:
        return _half(match, lead, measure, after)
    value, step = _value(match)
    if (day := re.match(" ?[日号]", text[end : end + 2])) and (month := _MONTH_BEFORE.search(lead)):
        return Moment(start, end + day.end(), (None, *_integers(month[1]), int(value)))  # 3月5日至8日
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
        written = Decimal(match["digits"].replace(",", "") + (match["decimals"] or ""))
        name = (match["scale"] or "").strip(" 多余")
        scale = 1000 if name == "k" else SCALES.get(name, 1)
    else:
        words = (match["chinese"] or match["english"]) + (match["more"] or "")[1:]
        scale = SCALES[words[-1]] if words[-1] in "万亿" else 1
        written = (chinese_value(words) if match["chinese"] else english_value(words)) / scale
    return written * scale, Decimal(1).scaleb(min(int(written.as_tuple().exponent), 0)) * scale


def _states_nothing(match: re.Match[str], lead: str, value: Decimal, measure: Measure | None) -> bool:
    """List numbers, idioms, and words such as 一个 and "the two" that point and do not count."""
    following = match.string[match.end() : match.end() + 4]
    if match["digits"]:
        if value >= 100 or match["decimals"]:
            return False
        if _LABEL.search(lead):
            return measure is None or measure is measures.TALLY
        if re.search(r"\n\| ?\Z", lead):
            return bool(re.match(r" ?\|", following))  # A table's first column numbers its rows.
        return bool(measure is None and re.match(r"[.)）、:：](?![0-9])", following) and _LIST_LEAD.search(lead))
    if match["share"]:
        return False
    if _IDIOM.match(match.string, match.start()):
        return True
    if value == 1 and (_POINTS_AT.search(lead) or following == " of "):
        return True
    if measure is None:
        return len(match[0]) < 2 or match[0] == "千万" or value in (1, 2)
    return value in (1, 2) and (measure is measures.TALLY or following.startswith("条"))


def _side(lead: str, own: str) -> Literal["over", "under"] | None:
    if _OVER.search(lead) or re.search("[多余+]|以上", own):
        return "over"
    return "under" if _UNDER.search(lead) or "以下" in own else None


def _bounds(value: Decimal, step: Decimal, lead: str, own: str) -> tuple[Decimal, Decimal]:
    """The true values for which this figure is honest."""
    slack, side = value * ROUNDING, _side(lead, own)
    if side == "over":
        return value, value + max(value / 2, step)
    if side == "under":
        return value - max(2 * slack, step / 2), value
    if _ABOUT.search(lead) or "左右" in own:
        return value - slack, value + slack
    near = min(step / 2, slack if step >= 1 else step)
    return value - near, value + near
