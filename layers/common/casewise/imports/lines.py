"""The rows of a sheet that are no records: totals and headings."""

import re
import unicodedata

from casewise.domain.cells import clean

TOTAL = re.compile(
    r"[-=*#\s]*(?:(?:\w{0,4}[合总小累]计|汇总|共\s*计?\s*[0-9]|总[笔条次记金时]|第\s*[0-9]+\s*页|制表|打印|导出|说明"
    r"|备?注\s*:|温馨提示|以[上下]|数据来源|查询时间|\w{0,6}笔数|\w{0,6}列表结束)"
    r"|(?:(?:grand |sub-?)?totals?|sum|page|notes?|source|generated"
    r"|exported|printed|end of|\(?[0-9]+ (?:rows|records))\b)|# ",
    re.IGNORECASE,
)
TIMED = re.compile(r"[0-9][-/.月][0-9]{1,2}.*[0-9]:[0-9]{2}")


def is_total(cells: list[str]) -> bool:
    filled = [text for cell in cells if (text := unicodedata.normalize("NFKC", clean(cell)))]
    return bool(filled and TOTAL.match(filled[0])) and not (len(filled) > 2 and TIMED.search(" ".join(filled)))


def line_of(cells: list[str]) -> str:
    return "\t".join(unicodedata.normalize("NFKC", text) for cell in cells if (text := clean(cell[:500])))


def is_heading(cells: list[str]) -> bool:
    line = line_of(cells)
    return any(map(str.isalpha, line)) and (line.count("\t") < 2 or bool(re.search(r"[^0-9]:", line)))


def unpaged(lines: list[str]) -> set[str]:
    return {re.sub(r"(?<![0-9 ])[0-9]{1,4}(?![0-9 ])|(?i:page) [0-9]+", "", line) for line in lines}


def next_heading(new: list[str], old: list[str]) -> list[str]:
    """A section keeps the owner of the one before it, unless its own heading holds a number."""
    return new if any(re.search(r"[0-9*]{7}|[0-9]{3} [0-9]{4}", line) for line in new) else new + old[-20:]
