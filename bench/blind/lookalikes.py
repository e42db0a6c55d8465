"""Innocent things that resemble a thread. Each returns what happened, in words, or None if the case is too short."""

from datetime import timedelta

from bench.blind.cast import Cast, obtain_log
from bench.blind.world import World


def secretary_passes_calls_on(world: World, cast: Cast) -> str:
    callers = [cast.colleague, cast.rival, *cast.contacts[cast.secretary][:4]]
    count = world.rng.randint(10, 25 if world.days < 30 else 60)
    for _ in range(count):
        ended = world.call(world.rng.choice(callers), cast.secretary, world.at(world.working_day(), 8.5, 17.5))
        world.call(cast.secretary, cast.official, ended + timedelta(minutes=world.rng.uniform(0.5, 9)), 40)
    return f"The secretary passes {count} calls from six people on to the official, in working hours"


def bidders_ask_the_office(world: World, cast: Cast) -> str:
    for day, _ in world.events:
        for bidder in (cast.rival, cast.boss):
            for _ in range(world.rng.randrange(3)):
                world.call(bidder, cast.secretary, world.at(day - world.rng.randrange(4), 9, 17))
    return "Both bidders ring the secretary up to twice before a tender"


def shopkeeper_banks_takings(world: World, cast: Cast) -> str:
    rng, wholesaler = world.rng, world.person("兴隆烟酒批发有限公司")
    usual = rng.choice([6000, 15_000, 30_000, 42_000])
    day = rng.randrange(3)
    while day < world.days:
        yuan = round(usual * rng.uniform(0.65, 1.3), -2)
        world.pay(None, cast.shopkeeper, world.at(day, 15, 17), yuan)
        world.pay(
            cast.shopkeeper, wholesaler, world.at(day + rng.randint(1, 4), 9, 17), yuan * rng.uniform(0.6, 1), "货款"
        )
        day += rng.randint(2, 4) if world.days < 200 else rng.randint(6, 8)
    return f"The shopkeeper banks about {usual} in cash again and again, and pays a wholesaler"


def loan_repaid_through_relative(world: World, cast: Cast) -> str:
    rng = world.rng
    friend, yuan = rng.choice([cast.colleague, cast.contacts[cast.official][1]]), rng.randint(3, 12) * 10_000
    lent, repaid = rng.randrange(world.days // 3), rng.randrange(world.days // 2, world.days - 2)
    world.pay(cast.official, friend, world.at(lent, 9, 20), yuan, rng.choice(["借款", ""]))
    world.pay(friend, cast.in_law, world.at(repaid, 9, 13), yuan, rng.choice(["还款", ""]))
    world.pay(
        cast.in_law, cast.official, world.at(repaid + rng.randrange(2), 14, 21), yuan, rng.choice(["代还借款", ""])
    )
    return f"The official lends {friend.name} {yuan}, which comes back through the brother-in-law"


def work_trips(world: World, cast: Cast) -> str:
    for _ in range(1 + world.days // 300):
        party = [cast.official, *world.rng.sample([cast.secretary, cast.colleague], world.rng.randint(1, 2))]
        world.travel(party, world.other_city(), world.rng.randint(1, 3))
    return "The official travels with the bureau's staff"


def family_holidays(world: World, cast: Cast) -> str | None:
    if world.days < 60:
        return None
    for _ in range(1 + world.days // 400):
        world.travel([cast.official, cast.wife], world.other_city(), world.rng.randint(3, 6))
    return "The official and his wife go on holiday"


def new_phone(world: World, cast: Cast) -> str:
    person = world.rng.choice([cast.boss, cast.secretary, cast.colleague])
    person.handsets.append((world.at(world.any_day(), 10, 20), world.new_handset()))
    return f"{person.name} buys a new phone"


def phone_handed_down(world: World, cast: Cast) -> str:
    giver, taker = world.rng.choice([(cast.official, cast.wife), (cast.wife, cast.in_law)])
    at = world.at(world.any_day(3), 10, 20)
    taker.handsets.append((at + timedelta(hours=world.rng.uniform(1, 48)), giver.handset_at(at)))
    giver.handsets.append((at, world.new_handset()))
    return f"{giver.name} hands a phone down to {taker.name}"


def declared_work_number(world: World, cast: Cast) -> str:
    line = world.new_line(cast.rival)
    cast.rival.spare_lines.append(line)
    obtain_log(world, line)
    for _ in range(min(150, world.days * 4)):
        world.talk(line, world.rng.choice(cast.contacts[cast.rival][5:]), world.at(world.working_day(), 8, 18))
    return "The rival bidder has a listed work number in the same phone"


def sick_mother(world: World, cast: Cast) -> str:
    length = min(world.days - 2, world.rng.randint(20, 100))
    first, count = world.any_day(length), world.count(length * 0.5) + 3
    for _ in range(count):
        ended = world.call(cast.mother, cast.official, world.at(first + world.rng.randrange(length), 23, 28), 200)
        if world.rng.random() < 0.2:
            world.call(cast.official, cast.in_law, ended + timedelta(minutes=world.rng.uniform(1, 6)))
    world.pay(cast.official, world.person("市第一人民医院"), world.at(first + length, 9, 16), 38_420.5, "住院费")
    return f"The official's sick mother rings {count} times at night within {length} days"


def family_buys_a_car(world: World, cast: Cast) -> str:
    day, yuan = world.any_day(5), world.rng.randint(8, 18) * 10_000
    world.pay(cast.official, cast.wife, world.at(day, 9, 20), yuan)
    world.pay(cast.wife, world.person("骏驰汽车销售有限公司"), world.at(day + 2, 10, 17), yuan + 6800, "购车款")
    return f"The official gives his wife {yuan} for a car"


# Each with the share of cases that have it.
LOOKALIKES = {
    secretary_passes_calls_on: 0.9,
    bidders_ask_the_office: 0.6,
    shopkeeper_banks_takings: 1,
    loan_repaid_through_relative: 0.75,
    work_trips: 0.85,
    family_holidays: 0.7,
    new_phone: 0.8,
    phone_handed_down: 0.7,
    declared_work_number: 0.3,
    sick_mother: 0.75,
    family_buys_a_car: 0.4,
}
