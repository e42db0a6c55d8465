"""A bribery, thread by thread. Each is acted out in any event, and returned only if the case's files can show it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import combinations, pairwise

from bench.blind.cast import Cast, obtain_log
from bench.blind.world import Line, Person, World


@dataclass
class Thread:
    """It is found when, for each of `wanted`, one signal of that kind names all of its parties.

    A party is given as all the names and numbers that it may go by.
    """

    name: str
    kind: str
    wanted: list[list[list[str]]]
    story: str


def _thread(name: str, kind: str, parties: list[Person | Line], story: str) -> Thread:
    return Thread(name, kind, [[[p.number] if isinstance(p, Line) else p.identifiers() for p in parties]], story)


def _scaled(strength: float, least: int, most: int) -> int:
    return round(least + strength * (most - least))


def _all_show(person: Person, *columns: str) -> bool:
    return all(line.shows(*columns) for line in person.lines)


def _ring_someone(world: World, cast: Cast, person: Person, at: datetime) -> None:
    world.talk(person, world.rng.choice(cast.contacts[person][:12]), at)


def circle_changes_numbers(world: World, cast: Cast, strength: float) -> Iterator[Thread]:
    if world.days < 60:
        return
    rng, quiet = world.rng, world.person()
    members = [cast.boss, cast.broker, cast.accountant] + [cast.official] * (rng.random() < 0.35)
    day = int(world.days * rng.uniform(0.4, 0.75))
    for person in [*members, quiet]:
        at = world.at(day + rng.randrange(2), 9, 19)
        person.lines.append(world.new_line(person, at, listed=False))
        if rng.random() < 0.7:
            person.handsets.append((at, world.new_handset()))
    for person in members:
        for line in person.lines:
            if line.columns is None:
                obtain_log(world, line)
    for one, other in combinations(members[:3], 2):
        for _ in range(_scaled(strength, 12, 40)):
            world.talk(one, other, world.at(world.any_day()))
    each = _scaled(strength, 2, 5)
    for person in members[:3]:
        for first, last in ((0, day - 1), (day + 2, world.days - 1)) * each:
            world.talk(quiet, person, world.at(rng.randint(first, last)))
    cast.givers.append(quiet)
    changes = [[[line.number] for line in person.lines] for person in members]
    when = (world.start + timedelta(days=day)).date()
    yield Thread("circle changes numbers", "number_swap", changes, f"{len(members)} people change numbers about {when}")
    story = f"A member with no log changes too, and has {each} calls with each of three members before and after"
    yield _thread("its quiet member", "number_swap", [*quiet.lines], story)


def second_card(world: World, cast: Cast, strength: float) -> Iterator[Thread]:
    line = world.new_line(cast.official, listed=False)
    cast.official.spare_lines.append(line)
    obtain_log(world, line)
    count = _scaled(strength, 8, 20 if world.days < 30 else 70)
    for _ in range(count):
        other = cast.boss if world.rng.random() < 0.8 else cast.broker
        world.talk(line, other, world.at(world.any_day(), 12, 23.5), 120)
    if line.shows("imei") and _all_show(cast.official, "imei"):
        story = f"An unlisted card in the official's phone has {count} calls, with the boss and the broker only"
        main = [cast.official.name, *(own.number for own in cast.official.lines)]
        yield Thread("second card", "shared_handset", [[[line.number], main]], story)


def go_between(world: World, cast: Cast, strength: float) -> Iterator[Thread]:
    rng, count = world.rng, _scaled(strength, 6, 10 if world.days < 30 else 28)
    slowest = rng.choice([4, 8, 15])
    for _ in range(count):
        ended = world.call(cast.boss, cast.broker, world.at(world.any_day(), 9, 22))
        ended = world.call(cast.broker, cast.official, ended + timedelta(minutes=rng.uniform(0.5, slowest)))
        if rng.random() < 0.4:
            world.call(cast.broker, cast.boss, ended + timedelta(minutes=rng.uniform(0.5, slowest)), 30)
    if _all_show(cast.broker) or (_all_show(cast.boss) and _all_show(cast.official)):
        story = f"{count} times the boss rings the broker, who rings the official within {slowest} minutes"
        yield _thread("go-between", "call_chain", [cast.boss, cast.broker, cast.official], story)


def contact_around_tenders(world: World, cast: Cast, strength: float) -> Iterator[Thread]:
    if len(world.events) < 3:
        return
    rng, count = world.rng, 0
    tenders = rng.sample(world.events, max(3, round(len(world.events) * rng.uniform(0.6, 1))))
    for day, _ in tenders:
        for _ in range(_scaled(strength, 3, 7) + rng.randrange(2)):
            world.talk(
                cast.boss, cast.official, world.at(day + rng.choice([-6, -5, -4, -3, -2, -2, -1, -1, 0, 1])), 130
            )
            count += 1
    story = f"The boss and the official have {count} calls in the week of {len(tenders)} of {len(world.events)} tenders"
    yield _thread("contact around tenders", "around_event", [cast.boss, cast.official], story)


def chain_of_transfers(world: World, cast: Cast, strength: float) -> Iterator[Thread]:
    rng = world.rng
    middle = rng.choice([[cast.accountant], [cast.broker], [cast.accountant, cast.broker]])
    end = rng.choice([[cast.in_law], [cast.wife], [cast.in_law, cast.wife], [cast.in_law, cast.official]])
    chain, sums = [rng.choice([cast.firm, cast.firm, cast.boss]), *middle, *end], []
    for _ in range(1 if world.days < 60 else _scaled(strength, 1, 4)):
        day, yuan = world.any_day(9), float(rng.randint(8, _scaled(strength, 20, 80)) * 10_000)
        sums.append(int(yuan))
        for hop, (payer, payee) in enumerate(pairwise(chain)):
            memo = rng.choice(["劳务费", "咨询费", "往来款"] if payer is cast.firm else ["", "", "借款", "往来"])
            world.pay(payer, payee, world.at(day, 9 + 2 * hop, 11 + 2 * hop), yuan, memo)
            day, yuan = day + rng.randrange(3), round(yuan * rng.choice([1, 1, 0.98, 0.95, 0.9]), -2)
    if all(payer.statement or payee.statement for payer, payee in pairwise(chain)):
        route = " > ".join(f"{person.name} ({person.statement or 'no statement'})" for person in chain)
        yield _thread("chain of transfers", "fund_chain", [*chain], f"{sums} pass along {route}")


def cash_handover(world: World, cast: Cast, strength: float) -> Iterator[Thread]:
    rng, sums = world.rng, []
    giver, taker = rng.choice([cast.boss, cast.boss, cast.accountant]), rng.choice(cast.takers)
    for _ in range(1 if world.days < 60 else _scaled(strength, 1, 4)):
        day, yuan = world.any_day(6), rng.randint(6, 30) * 10_000
        world.pay(giver, None, world.at(day, 9, 12), yuan)
        banked = yuan * rng.choice([1, 1, 0.97, 0.93])
        parts = rng.choice([[1], [1], [0.6, 0.4], [0.5, 0.3, 0.2]])
        for part in parts:
            world.pay(None, taker, world.at(day + rng.randrange(5), 13, 17), round(banked * part, -2))
        sums.append(f"{yuan} as {banked:.0f} in {len(parts)}")
    if giver.statement and taker.statement:
        story = f"{giver.name} draws cash that {taker.name} banks within four days: {', '.join(sums)}"
        yield _thread("cash handover", "cash_handover", [giver, taker], story)


def split_cash(world: World, cast: Cast, strength: float) -> Iterator[Thread]:
    rng, count = world.rng, _scaled(strength, 3, 7)
    taker, day = rng.choice(cast.takers), world.any_day(8)
    for _ in range(count):
        yuan = rng.choice([45_000, 47_000, 48_000, 49_000, 49_500, 49_900])
        world.pay(None, taker, world.at(day + rng.randint(0, count), 9, 17), yuan)
    if taker.statement:
        story = f"{taker.name} banks {count} cash sums of 45,000 to 49,900 within {count + 1} days"
        yield _thread("split cash", "split_cash", [taker], story)


def shared_trips(world: World, cast: Cast, strength: float) -> Iterator[Thread]:
    rng, pair, trips = world.rng, [cast.official, cast.boss], 0
    one_hotel = world.days < 60 or rng.random() < 0.65
    for _ in range(1 if world.days < 60 else _scaled(strength, 2, 4)):
        nights = rng.randint(2, 3)
        if (day := world.travel(pair, world.other_city(), nights, one_hotel)) is None:
            continue
        trips += 1
        for person in pair:
            for night in range(nights):
                _ring_someone(world, cast, person, world.at(day + night, 16, 22))
    in_logs = all(_all_show(person, "city") or _all_show(person, "coordinates") for person in pair)
    if trips >= 2 - (one_hotel and world.has_stays) and (world.has_stays or in_logs):
        story = f"{trips} trips of the official and the boss; one hotel {one_hotel}, stays {world.has_stays}"
        yield _thread("shared trips", "trip_together", [*pair], f"{story}, in both logs {in_logs}")


def meetings(world: World, cast: Cast, strength: float) -> Iterator[Thread]:
    rng, count = world.rng, 0
    pair, places = [cast.official, rng.choice([cast.boss, cast.boss, cast.broker])], [world.spot(), world.spot()]
    for day in rng.sample(range(world.days), _scaled(strength, 4, 6 if world.days < 30 else 12)):
        start = world.at(day, 18.5, 20.5)
        end, place = start + timedelta(hours=2), rng.choices(places, [3, 1])[0]
        if all(person.is_free(start, end) for person in pair):
            count += 1
            for person in pair:
                person.away.append((start, end, place))
                for _ in range(rng.randint(1, 2)):
                    _ring_someone(world, cast, person, start + timedelta(minutes=rng.uniform(0, 60)))
    by_distance = all(_all_show(person, "coordinates") for person in pair)
    one_operator = len({line.operator for person in pair for line in person.lines}) == 1
    if count >= 3 and (by_distance or (one_operator and all(_all_show(person, "cell") for person in pair))):
        story = f"On {count} evenings the official and {pair[1].name} use their phones in one place within an hour"
        yield _thread("meetings", "co_location", [*pair], f"{story}; coordinates {by_distance}")


def gifts(world: World, cast: Cast, strength: float) -> Iterator[Thread]:
    rng, sums = world.rng, []
    giver, taker = rng.choice([cast.boss, cast.boss, cast.accountant]), rng.choice([cast.official, cast.wife])
    if world.festivals() and rng.random() < 0.7:
        for day in world.festivals()[: _scaled(strength, 2, 6)]:
            sums.append(rng.choice([18_888, 20_000, 28_888, 50_000, 66_666, 88_888]))
            world.pay(giver, taker, world.at(day - rng.randrange(5), 9, 21), sums[-1], rng.choice(["", "节日快乐"]))
        if giver.statement or taker.statement:
            story = f"{giver.name} pays {taker.name} {sums} up to four days before festivals"
            yield _thread("gifts", "gift", [giver, taker], story)
        return
    seller, what = rng.choice([("博雅国际学校", "学费"), ("名筑装饰有限公司", "装修款"), ("观澜置业有限公司", "房款")])
    yuan, memo = rng.randint(6, 30) * 10_000, f"代{taker.name}付{what}"
    world.pay(giver, world.person(seller), world.at(world.any_day(), 9, 17), yuan, memo)
    if giver.statement:
        yield _thread("bill paid for another", "gift", [giver, taker], f"{giver.name} pays {seller} {yuan}: {memo}")


# The circle comes first, since what later threads show depends on its new logs.
THREADS = [
    circle_changes_numbers,
    second_card,
    go_between,
    contact_around_tenders,
    chain_of_transfers,
    cash_handover,
    split_cash,
    shared_trips,
    meetings,
    gifts,
]
