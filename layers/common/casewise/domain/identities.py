"""Finds what has the shape of an identity in a text. A run of digits alone is not one: it may be a sum or a date."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Literal

Shape = Literal["number", "e-mail", "plate"]
_GAP = "[ -]?"
_BIRTHDAY = r"\d\d[ -]?(?:0[1-9]|1[0-2])[ -]?(?:0[1-9]|[12]\d|3[01])"
_NUMBERS = (
    rf"[1-9]\d{{5}}{_GAP}(?:19|20){_BIRTHDAY}{_GAP}\d{{3}}[\dx]",  # a resident's ID, whole or grouped 6-8-4
    rf"[1-9]\d{{5}}{_BIRTHDAY}\d{{3}}",  # its older form
    r"[3-69]\d{15,18}|[3-69]\d{3}(?:[ -]\d{4}){3}(?:[ -]?\d{1,3})?",  # a bank card
    rf"[3-69]\d{{5}}[ -]\d{{10,13}}|3[47]\d\d{_GAP}\d{{6}}{_GAP}\d{{5}}",
    rf"(?:(?:\+|00)?86{_GAP})?1[3-9]\d(?:[ .-]?\d{{4}}){{2}}",  # a Chinese mobile
    r"(?:\(0[1-9]\d{1,3}\) ?|0[1-9]\d{1,3}[ -])(?:\d{3,4}[ -]?\d{4}|\d{3}[ -]?\d{3})",  # behind an area code
    r"0(?:10|2\d|[3-9]\d\d)[2-9]\d{6,7}|07\d{9}",
    r"(?:\+|00(?=[1-9]\d{0,2}[ -]))[1-9](?:[ ()-]{0,2}\d){9,14}",  # behind a country code
    r"(?:\([2-9]\d\d\) ?|[2-9]\d\d[.-])\d{3}[.-]\d{4}",  # North American
    r"(?<![a-z])(?:[eg]\d|e[a-z])\d{7}",  # a Chinese passport
)
_NUMBER_WORDS = r"电话|手机|座机|[账帐卡]号|[账帐]户|身份证|护照|\b(?:tel|phone|mobile|account|acct|card|passport)"
_PROVINCES = "京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼滬雲遼魯蘇贛晉陝閩貴粵寧瓊"
_SHAPES = re.compile(
    r"(?<![a-z0-9._%+-])(?P<email>[a-z0-9._%+-]{1,64}@[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){0,8}\.[a-z]{2,24})"
    rf"|(?P<plate>[{_PROVINCES}] ?[a-z][ ·•.-]?(?=[a-z]{{0,3}}\d)"
    r"(?:[a-z0-9]{4}[挂学警港澳]|[a-z0-9]{5,6}(?![a-z0-9])))"
    r"|(?:车牌号?|\b(?:plate|registration))[ :：]{0,2}"
    r"(?P<named_plate>[a-z]{2}\d\d ?[a-z]{3}|\d?[a-z]{1,3}[ -]?\d{3,5})(?![a-z0-9])"
    rf"|(?<!\d)(?<!\d\.)(?P<number>{'|'.join(_NUMBERS)})(?!\d)",
    re.IGNORECASE,
)
_NAMED_NUMBER = re.compile(
    rf"(?:{_NUMBER_WORDS})(?:号码?|\.| no\.?| number)?[ :：为是]{{0,2}}"
    r"(?!\d{1,4}0{4,}(?!\d))(?P<named>\d{7,32}|\d{4}(?:[ -]\d{4})+)(?!\d)",
    re.IGNORECASE,
)
_SHAPE_OF: dict[str | None, Shape] = {"email": "e-mail", "plate": "plate", "named_plate": "plate"}
_BEFORE_A_SUM = re.compile(r"(?:[¥￥$€£]|rmb|cny|人民币) ?\Z", re.IGNORECASE)
_AFTER_A_SUM = re.compile(r"\.\d\d?(?![\d.])| ?(?:万?元|yuan|rmb|cny)", re.IGNORECASE)
_NARROW = {point: point - 0xFEE0 for point in range(0xFF01, 0xFF5F)}
_LONGEST_SUM = 11
_DAY = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])(?:\d{4}|\d{6})?")


def narrow(text: str) -> str:
    """Full-width digits and letters as ASCII, each in its place."""
    return text.translate(_NARROW)


def is_sum(text: str, start: int, end: int) -> bool:
    """Whether the digits at this place carry a currency or cents."""
    marked = _BEFORE_A_SUM.search(text, max(0, start - 4), start) or _AFTER_A_SUM.match(text, end)
    return bool(marked) and text[start:end].lstrip("+").isdigit() and end - start <= _LONGEST_SUM


def is_day(digits: str) -> bool:
    """20240115, with or without a time."""
    return bool(_DAY.fullmatch(digits))


def shaped(text: str) -> Iterator[tuple[int, int, Shape]]:
    """The span of each phone, card, ID number, e-mail address and plate."""
    text = narrow(text)
    for match in chain(_SHAPES.finditer(text), _NAMED_NUMBER.finditer(text)):
        start, end = match.span(match.lastgroup or 0)
        if not is_sum(text, start, end) and not is_day(text[start:end]):
            yield start, end, _SHAPE_OF.get(match.lastgroup, "number")
