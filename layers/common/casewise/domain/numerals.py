"""Numbers written in Chinese or English words."""

import re
from decimal import Decimal

_CHINESE = dict(zip("零一二三四五六七八九", range(10), strict=True)) | {"〇": 0, "两": 2}
_CHINESE |= dict(zip("壹贰叁肆伍陆柒捌玖", range(1, 10), strict=True))
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ENGLISH = {word: n for n, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
_ENGLISH |= {word: 20 + 10 * n for n, word in enumerate(_TENS.split())}
SCALES = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000, "万": 10**4, "亿": 10**8}
SCALES |= {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}

CHINESE_CHARACTERS = "".join([*_CHINESE, *(scale for scale in SCALES if len(scale) == 1)])
ENGLISH_WORDS = [*_ENGLISH, *(scale for scale in SCALES if len(scale) > 1)]


def chinese_value(text: str) -> Decimal:
    """十一, 两百一十八, 三点五, 一万二, and digit by digit as in 二〇二四."""
    if "点" in text:
        whole, _, rest = text.partition("点")
        decimals = "".join(str(_CHINESE[c]) for c in rest if c in _CHINESE)
        return Decimal(f"{chinese_value(whole):f}.{decimals}") * SCALES.get(rest[-1], 1)
    if all(c in _CHINESE for c in text):
        return Decimal("".join(str(_CHINESE[c]) for c in text) or 0)
    total = section = digit = 0
    for c in text:
        if c in _CHINESE:
            digit = _CHINESE[c]
        elif SCALES[c] >= 10**4:
            total, section, digit = total + ((section + digit) or 1) * SCALES[c], 0, 0
        else:
            section, digit = section + (digit or 1) * SCALES[c], 0
    if digit and text[-2] in SCALES:
        digit *= SCALES[text[-2]] // 10
    return Decimal(total + section + digit)


def english_value(text: str) -> Decimal:
    total = section = 0
    for word in re.findall("[a-z]+", text.lower()):
        if word in _ENGLISH:
            section += _ENGLISH[word]
        elif SCALES.get(word, 0) >= 1000:
            total, section = total + (section or 1) * SCALES[word], 0
        elif word in SCALES:
            section = (section or 1) * SCALES[word]
    return Decimal(total + section)
