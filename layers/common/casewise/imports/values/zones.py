"""The time zone that a file states: in a value, a column title, a column of its own or a heading."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from casewise.domain.cells import quoted
from casewise.domain.phrases import Phrase
from casewise.imports.layout import Section
from casewise.imports.options import Unreadable, named

OFFSET = r"(?P<sign>[+\-−])(?P<hours>[01]?[0-9])(?::?(?P<minutes>[0-5][0-9]))?"
BARE_OFFSET = r"[+\-−](?:[01]?[0-9]|[01][0-9]{3})(?![0-9.])"
ABBREVIATION = r"(?:A|E|C|M|P|H|AK|A[ECW]|NZ)[SD]T|[CEW]ES?T|[BIJK]ST|HKT|MSK"
STATED = re.compile(
    r"(?P<place>\b(?:Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific|US)/[A-Za-z_/-]+)"
    rf"|(?:(?i:(?<![a-z])(?:utc|gmt)(?![a-z])) ?|(?:^|\()(?={BARE_OFFSET}))(?:{OFFSET})?|(?P<beijing>北京时间)"
    rf"|(?<![A-Za-z])(?P<short>{ABBREVIATION})(?![A-Za-z])"
)
ZONE_TITLE = re.compile(r"时区|time ?_?zone|tz|(?:utc|gmt)[ _]?offset", re.IGNORECASE)
ZONE_LABEL = re.compile(
    r"时区|时间[均为是]|time ?zone|\btimes\b|\btime(?:stamp)?s? (?:is|are|in|shown|displayed)\b", re.IGNORECASE
)


def offset_in(match: re.Match[str]) -> int:
    seconds = int(match["hours"] or 0) * 3600 + int(match["minutes"] or 0) * 60
    return seconds if match["sign"] == "+" else -seconds


def _abbreviations(zone: tzinfo) -> dict[str | None, int]:
    seasons = (datetime(datetime.now().year, month, 1, tzinfo=zone) for month in (1, 7))
    return {day.tzname(): int((day.utcoffset() or timedelta()).total_seconds()) for day in seasons}


def _unsettled(text: str) -> Unreadable:
    return Unreadable(
        Phrase("cells.ambiguous_zone", zone=quoted(text), option=named("timezone")),
        "timezone",
    )


def abbreviated(section: Section, short: str) -> int:
    """CST is Chicago or China, so an abbreviation counts only where the import's zone uses it."""
    known = _abbreviations(ZoneInfo(section.assumed_zone))
    if short in known:
        return known[short]
    if section.options.timezone:
        raise ValueError(Phrase("cells.other_zone", short=short, zone=section.options.timezone))
    raise _unsettled(short)


def stated_zone(section: Section, texts: list[str], *, cell: str = "") -> tzinfo:
    """The zone in this row's own `cell`, else in the first text that names one, else the import's."""
    assumed = ZoneInfo(section.assumed_zone)
    stated = next(filter(None, map(STATED.search, [cell] if cell else texts)), None)
    zone: tzinfo
    if stated is None:
        if cell and not section.options.timezone:
            raise _unsettled(cell)
        return assumed
    if stated["short"]:
        if cell:
            return timezone(timedelta(seconds=abbreviated(section, stated["short"])))
        # A title says EST all year round, so the zone's own rules apply.
        if not section.options.timezone:
            abbreviated(section, stated["short"])
        return assumed
    if stated["place"]:
        try:
            zone = ZoneInfo(stated["place"])
        except (ZoneInfoNotFoundError, ValueError, OSError):
            if section.options.timezone:
                return assumed
            raise _unsettled(stated["place"]) from None
    else:
        zone = timezone(timedelta(seconds=8 * 3600 if stated["beijing"] else offset_in(stated)))
    section.timezone = str(zone)
    section.note(
        Phrase("cells.zone_partly_stated", zone=str(zone)) if cell else Phrase("cells.zone_stated", zone=str(zone))
    )
    return zone
