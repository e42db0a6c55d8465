"""The city of each place. Places that have only coordinates are grouped into areas of a city's size."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from casewise.analysis.sites import metres_between
from casewise.db.rollup.month_runs import Array
from casewise.db.scope import CaseScope
from casewise.domain.cities import city_in

CITY_METRES = 50_000
SQUARE = 0.1
"""Degrees. The places in one such square are in one area."""
UNKNOWN = -1
STATION = re.compile(r"(?<=..)(?:[东南西北]站?|(?:火车|高铁)?站|(?:国际)?机场)$")


@dataclass
class Area:
    name: str | None = None
    centre: tuple[float, float] | None = None
    is_city: bool = True
    """False for a hotel whose city is unknown, which may as well be at home."""

    @property
    def shown(self) -> str | None:
        return self.name or (self.centre and f"{self.centre[0]:.1f}, {self.centre[1]:.1f}")


class Areas:
    """Areas are numbered as they are first asked for."""

    def __init__(self, case: CaseScope, cities: list[str]) -> None:
        self.listed, self._numbers = list[Area](), dict[str, int]()
        self.of_city = np.array([self.city(name) for name in cities], int)
        places = case.rows(
            """
            select no, city, address, latitude, longitude from place
            where case_id = %(case_id)s and mentioned and num_nonnulls(city, address, latitude) > 0 order by no
            """
        )
        self._of_place: dict[int, int] = {}
        squares: dict[tuple[int, int], list[int]] = {}
        for place in places:
            if name := place["city"] or self._city_of_address(place["address"] or ""):
                self._of_place[place["no"]] = self.city(name)
            if place["latitude"] is not None:
                square = round(place["latitude"] / SQUARE), round(place["longitude"] / SQUARE)
                squares.setdefault(square, []).append(place["no"])
        self._group(squares)

    def _add(self, area: Area) -> int:
        self.listed.append(area)
        return len(self.listed) - 1

    def city(self, name: str) -> int:
        if name not in self._numbers:
            self._numbers[name] = self._add(Area(name))
        return self._numbers[name]

    def _city_of_address(self, address: str) -> str | None:
        # 超市 and 市场 are shops, and 市政府 has no city before it.
        named = re.match(r"(?:.{2,7}?(?:省|自治区))?.{2,4}?(?<![超城都夜门])市(?![场民政])", address)
        return city_in(named[0]) if named else None

    def _group(self, squares: dict[tuple[int, int], list[int]]) -> None:
        """The fullest squares become centres, those with a city first. A place without one joins the nearest."""
        cities = {at: Counter(self._of_place[no] for no in nos if no in self._of_place) for at, nos in squares.items()}
        centres, areas = np.empty((0, 2)), list[int]()
        for square in sorted(squares, key=lambda at: (not cities[at], -len(squares[at]), at)):
            point = square[0] * SQUARE, square[1] * SQUARE
            apart = metres_between(np.array(point), centres)
            if cities[square]:
                area = cities[square].most_common(1)[0][0]
            elif apart.min(initial=np.inf) <= CITY_METRES:
                area = areas[apart.argmin()]
            else:
                area = self._add(Area())
            if not self.listed[area].centre:
                self.listed[area].centre = point
                centres, areas = np.vstack([centres, point]), [*areas, area]
            for no in squares[square]:
                self._of_place.setdefault(no, area)

    def of_places(self, places: Array) -> Array:
        by_place = np.full(max(places.max(initial=0), max(self._of_place, default=0)) + 1, UNKNOWN)
        by_place[list(self._of_place)] = list(self._of_place.values())
        return np.asarray(by_place[places])

    def _named_in(self, text: str) -> int | None:
        """A city of this case that begins the name of a hotel or a station, as in 杭州东."""
        text = text.title()
        return next((self._numbers[text[:end]] for end in range(len(text), 1, -1) if text[:end] in self._numbers), None)

    def of_station(self, text: str) -> int:
        name = city_in(STATION.sub("", text)) or text
        return self.city(name) if (known := self._named_in(name)) is None else known

    def of_hotel(self, place: int, name: str) -> int:
        if place not in self._of_place:
            city = self._city_of_address(name)
            known = self.city(city) if city else self._named_in(name)
            self._of_place[place] = self._add(Area(name, is_city=False)) if known is None else known
        return self._of_place[place]

    def identify(self, named: int, area: int) -> None:
        """Takes a city that only stays name for an area that calls give by coordinates."""
        name = self.listed[named].name
        if name and self.listed[named].is_city:
            self._numbers[name] = area
            self.listed[area].name = self.listed[area].name or name

    def are_apart(self, first: int, second: int) -> bool:
        """An area without a name has no true border, so the one beside it may be the same town."""
        x, y = self.listed[first], self.listed[second]
        if first == second or (x.name and y.name):
            return first != second
        if x.centre and y.centre:
            return bool(metres_between(np.array(x.centre), np.array(y.centre)) > 1.5 * CITY_METRES)
        return True
