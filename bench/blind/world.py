"""An invented town: its people, where they are, and what passes between them. Files are written from it afterwards."""

import math
import random
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

CITIES = {
    "合肥": (31.82, 117.23),
    "南昌": (28.68, 115.86),
    "长沙": (28.23, 112.94),
    "郑州": (34.75, 113.62),
    "北京": (39.90, 116.40),
    "上海": (31.23, 121.47),
    "杭州": (30.27, 120.15),
    "厦门": (24.48, 118.09),
    "三亚": (18.25, 109.51),
    "珠海": (22.27, 113.58),
    "昆明": (24.88, 102.83),
    "青岛": (36.07, 120.38),
}
SPRING_FESTIVALS = [date(2021, 2, 12), date(2022, 2, 1), date(2023, 1, 22), date(2024, 2, 10), date(2025, 1, 29)]
MOON_FESTIVALS = [date(2021, 9, 21), date(2022, 9, 10), date(2023, 9, 29), date(2024, 9, 17), date(2025, 10, 6)]
PREFIXES = {"移动": ["138", "139", "150", "187"], "联通": ["130", "156", "186"], "电信": ["133", "153", "189"]}
SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐韩冯邓曹彭曾"
GIVEN = "建国志明海涛文军永强晓东丽华秀英桂兰玉梅春生德福立新雪峰俊杰慧敏"
BUSY_HOURS = [0.15, 0.05, 0.02, 0.02, 0.02, 0.1, 0.5, 2, 6, 9, 9, 8, 5, 4, 7, 8, 8, 8, 6, 5, 5, 3, 1.5, 0.5]


@dataclass(frozen=True)
class Spot:
    city: str
    latitude: float
    longitude: float


@dataclass(eq=False)
class Line:
    """A number. Its log is in the case if `columns` is not None."""

    number: str
    operator: str
    user: "Person"
    since: datetime = datetime.min
    listed: bool = True
    columns: set[str] | None = None

    def shows(self, *columns: str) -> bool:
        return self.columns is not None and self.columns.issuperset(columns)


@dataclass(eq=False)
class Person:
    """A person or a firm. `statement` names the layout of their statement, if the case has it."""

    name: str
    account: str
    home: Spot
    office: Spot
    haunts: list[Spot]
    handsets: list[tuple[datetime, str]]
    lines: list[Line] = field(default_factory=list)
    spare_lines: list[Line] = field(default_factory=list)
    away: list[tuple[datetime, datetime, Spot]] = field(default_factory=list)
    statement: str | None = None
    employer: str = ""
    relation: tuple[str, str] = ("", "")

    @property
    def line(self) -> Line:
        return self.lines[0]

    def line_at(self, at: datetime) -> Line:
        return [line for line in self.lines if line.since <= at][-1]

    def handset_at(self, at: datetime) -> str:
        return max(entry for entry in self.handsets if entry[0] <= at)[1]

    def is_free(self, start: datetime, end: datetime) -> bool:
        return not any(since < end and start < until for since, until, _ in self.away)

    def spot_at(self, at: datetime) -> Spot:
        for since, until, spot in self.away:
            if since <= at < until:
                return spot
        # The same two hours always give the same place, so that nobody jumps across town between two calls.
        chance = random.Random(f"{self.account}{at.date()}{at.hour // 2}")
        if not 8 <= at.hour < 22:
            return self.home
        if chance.random() < 0.25:
            return chance.choice(self.haunts)
        return self.office if at.weekday() < 5 and at.hour < 18 else self.home

    def identifiers(self) -> list[str]:
        return [self.name, self.account, *(line.number for line in self.lines + self.spare_lines)]


@dataclass
class Call:
    at: datetime
    caller: Person | Line
    callee: Person | Line
    seconds: int
    is_text: bool = False


@dataclass
class Payment:
    """Cash has no payer, or no payee."""

    at: datetime
    payer: Person | None
    payee: Person | None
    fen: int
    memo: str


@dataclass
class Stay:
    guest: Person
    hotel: str
    city: str
    start: datetime
    end: datetime
    room: int


class World:
    def __init__(self, rng: random.Random, days: int) -> None:
        self.rng, self.days = rng, days
        self.start = datetime(2021, 1, 1) + timedelta(days=rng.randrange(1800 - days))
        self.end = self.start + timedelta(days=days)
        self.town = rng.choice(list(CITIES)[:4])
        self.has_stays = rng.random() < 0.75
        self.people: list[Person] = []
        self.calls: list[Call] = []
        self.payments: list[Payment] = []
        self.stays: list[Stay] = []
        self.events: list[tuple[int, str]] = []
        self.taken: set[str] = set()
        self.malls = [self.spot() for _ in range(12)]

    def digits(self, count: int) -> str:
        return "".join(self.rng.choices("0123456789", k=count))

    def spot(self, city: str | None = None) -> Spot:
        latitude, longitude = CITIES[city or self.town]
        return Spot(
            city or self.town, latitude + self.rng.uniform(-0.09, 0.09), longitude + self.rng.uniform(-0.1, 0.1)
        )

    def new_line(self, user: Person, since: datetime = datetime.min, listed: bool = True) -> Line:
        operator = self.rng.choices(list(PREFIXES), [5, 2, 2])[0]
        return Line(self.rng.choice(PREFIXES[operator]) + self.digits(8), operator, user, since, listed)

    def new_handset(self) -> str:
        return "86" + self.digits(12) + "0"

    def person(self, name: str = "") -> Person:
        while not name:
            drawn = self.rng.choice(SURNAMES) + "".join(self.rng.sample(GIVEN, 2))
            name = "" if drawn in self.taken else drawn
        self.taken.add(name)
        account = "6217" + self.digits(14) + self.rng.choice("123456789")
        haunts = [*self.rng.sample(self.malls, 2), self.spot(), self.spot(), self.spot()]
        person = Person(name, account, self.spot(), self.spot(), haunts, [(datetime.min, self.new_handset())])
        person.lines.append(self.new_line(person))
        self.people.append(person)
        return person

    def at(self, day: int, earliest: float | None = None, latest: float = 0) -> datetime:
        """A moment of that day, between the given hours or else when people usually ring."""
        if earliest is None:
            earliest = self.rng.choices(range(24), BUSY_HOURS)[0]
            latest = earliest + 1
        return self.start + timedelta(days=day, seconds=int(self.rng.uniform(earliest, latest) * 3600))

    def any_day(self, margin: int = 0) -> int:
        return self.rng.randrange(self.days - margin)

    def working_day(self) -> int:
        while (self.start + timedelta(days=(day := self.any_day()))).weekday() >= 5:
            pass
        return day

    def festivals(self) -> list[int]:
        days = [(datetime.combine(day, time()) - self.start).days for day in SPRING_FESTIVALS + MOON_FESTIVALS]
        return sorted(day for day in days if 5 <= day < self.days)

    def count(self, mean: float) -> int:
        return int(mean * self.rng.uniform(0.7, 1.3) + self.rng.random())

    def call(self, caller: Person | Line, callee: Person | Line, at: datetime, usual: int = 60) -> datetime:
        """Returns when the call ends."""
        seconds = min(3000, 3 + int(self.rng.lognormvariate(math.log(usual), 0.8)))
        self.calls.append(Call(at, caller, callee, seconds))
        return at + timedelta(seconds=seconds)

    def talk(self, one: Person | Line, other: Person | Line, at: datetime, usual: int = 60) -> None:
        caller, callee = self.rng.sample([one, other], 2)
        self.call(caller, callee, at, usual)

    def pay(self, payer: Person | None, payee: Person | None, at: datetime, yuan: float, memo: str = "") -> None:
        self.payments.append(Payment(at, payer, payee, round(yuan * 100), memo))

    def travel(self, party: list[Person], city: str, nights: int, one_hotel: bool = True) -> int | None:
        """Sends them away on days when all are free. Returns the first day, or None if there are no such days."""
        for _ in range(30):
            day = self.any_day(nights + 1)
            start, end = self.at(day, 11, 15), self.at(day + nights, 13, 17)
            if all(person.is_free(start - timedelta(days=1), end + timedelta(days=1)) for person in party):
                break
        else:
            return None
        hotels = self.rng.sample(["锦湖大酒店", "云栖宾馆", "海悦酒店", "东苑饭店", "迎宾楼酒店"], 5)
        spot, room = self.spot(city), self.rng.randint(3, 18) * 100 + self.rng.randint(1, 20)
        for index, person in enumerate(party):
            person.away.append((start, end, spot if one_hotel else self.spot(city)))
            arrives = start + timedelta(minutes=self.rng.randint(30, 45 if one_hotel else 300))
            hotel = city + hotels[0 if one_hotel else index]
            self.stays.append(Stay(person, hotel, city, arrives, self.at(day + nights, 8, 12), room + index))
        return day

    def other_city(self) -> str:
        return self.rng.choice([city for city in CITIES if city != self.town])
