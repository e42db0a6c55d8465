"""The days on which a region celebrates."""

from datetime import date
from functools import cache


@cache
def festivals(region: str, year: int) -> frozenset[date]:
    """A region's public festivals, without one-off holidays and days off in lieu."""
    import holidays

    try:
        calendar = holidays.country_holidays(region, observed=False, language="en_US")
    except NotImplementedError:
        return frozenset()
    calendar.has_special_holidays = False
    # Asking about one day fills in its year.
    calendar.get(date(year, 1, 1))
    days = set(calendar)
    if region == "CN":
        # The eve of the Spring Festival is its chief night, but was a day off only in some years.
        spring = calendar.get_named("Spring Festival")
        if spring and not 2008 <= year <= 2013:
            days.add(min(spring) - date.resolution)
    return frozenset(days)
