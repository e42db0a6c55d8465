"""Ordinary life, which every case has: calls, wages, shopping, festivals and travel."""

from datetime import timedelta

from bench.blind.cast import Cast
from bench.blind.world import Call, Person, World

SHOPS = ["万家福超市", "绿源生鲜", "中石化加油站", "康宁大药房", "老街饭庄", "百盛商场", "美团", "京东商城"]


def daily_calls(world: World) -> float:
    """One person's calls in a day. Long cases are thinner, to keep them small."""
    return min(30, 1150 / world.days)


def hold_tenders(world: World) -> None:
    count = min(7, 1 + world.days // 60 + world.rng.randrange(2))
    stretch = world.days / count
    for index in range(count):
        day = int(stretch * (index + world.rng.uniform(0.55, 0.85)))
        day -= max(0, (world.start + timedelta(days=day)).weekday() - 4)
        world.events.append((day, f"第{index + 1}标段{world.rng.choice(['开标', '评标', '中标公示'])}"))


def make_calls(world: World, cast: Cast) -> None:
    rng, total = world.rng, daily_calls(world) * world.days
    hotlines = [world.person(number) for number in ("10086", "95588", "4008123123", "106575258")]
    for hotline in hotlines:
        hotline.line.number = hotline.name
    for person in cast.adults:
        contacts = cast.contacts[person] = [world.person() for _ in range(rng.randint(20, 40))]
        contacts += rng.sample(cast.strangers, 8)
        rng.shuffle(contacts)
        weights = [1 / (rank + 2) ** 1.1 for rank in range(len(contacts))]
        for contact, weight in zip(contacts, weights, strict=True):
            # Many acquaintances last only as long as a job or an errand does.
            first, last = sorted(rng.sample(range(world.days), 2)) if rng.random() < 0.35 else (0, world.days - 1)
            outgoing = rng.betavariate(3, 3)
            for _ in range(world.count(total * 0.62 * weight / sum(weights))):
                sides = (person, contact) if rng.random() < outgoing else (contact, person)
                at = world.at(rng.randint(first, last))
                if rng.random() < 0.08:
                    world.calls.append(Call(at, *sides, 0, is_text=True))
                    continue
                ended = world.call(*sides, at)
                if rng.random() < 0.12:
                    world.talk(person, contact, ended + timedelta(minutes=rng.uniform(1, 40)))
        for _ in range(world.count(total * 0.04)):
            world.call(world.person(), person, world.at(world.any_day(), 9, 19), 15)
            world.calls.append(Call(world.at(world.any_day()), rng.choice(hotlines), person, 0, is_text=True))
        for day in world.festivals():
            for contact in rng.sample(contacts, 6):
                world.talk(person, contact, world.at(day - rng.randrange(2), 9, 22))

    private = [(cast.official, cast.wife, 0.08), (cast.wife, cast.in_law, 0.04), (cast.official, cast.in_law, 0.01)]
    private += [(cast.official, cast.mother, 0.02), (cast.boss, cast.broker, 0.03), (cast.wife, cast.shopkeeper, 0.01)]
    for one, other, share in private:
        for _ in range(world.count(total * share)):
            world.talk(one, other, world.at(world.any_day()), 90)
    working = [(cast.official, cast.secretary, 0.06), (cast.official, cast.colleague, 0.04)]
    working += [(cast.secretary, cast.colleague, 0.03), (cast.boss, cast.accountant, 0.06)]
    working += [(cast.rival, cast.official, 0.008), (cast.boss, cast.colleague, 0.008)]
    for one, other, share in working:
        for _ in range(world.count(total * share)):
            world.talk(one, other, world.at(world.working_day(), 8.5, 18))


def spend_and_earn(world: World, cast: Cast) -> None:
    rng = world.rng
    shops = [world.person(name) for name in SHOPS]
    power, treasury = world.person(f"国网{world.town}供电公司"), world.person(f"{world.town}市财政局国库支付中心")
    employers = {cast.bureau.name: cast.bureau, cast.firm.name: cast.firm}
    months = [day for day in range(world.days) if (world.start + timedelta(days=day)).day == 10]
    for person in cast.adults:
        employer = employers.get(person.employer) or world.person(f"{person.name[1:]}商贸有限公司")
        wage = rng.uniform(5000, 14000) * (3 if person in (cast.boss, cast.rival) else 1)
        for day in months:
            if person is not cast.shopkeeper:
                world.pay(employer, person, world.at(day, 9, 11), wage + rng.uniform(-200, 200), "工资")
            world.pay(person, power, world.at(day + 5, 8, 20), rng.uniform(90, 420), "电费")
        for _ in range(world.count(min(world.days * 1.5, 170))):
            world.pay(person, rng.choice(shops), world.at(world.any_day(), 8, 22), rng.lognormvariate(5, 1), "消费")
        for _ in range(world.count(world.days / 45)):
            world.pay(person, None, world.at(world.any_day(), 8, 21), rng.choice([500, 1000, 2000, 3000, 5000]))
        for _ in range(world.count(world.days / 200)):
            world.pay(None, person, world.at(world.any_day(), 9, 17), rng.randint(10, 150) * 100)
        for _ in range(world.count(min(world.days / 12, 30))):
            payer, payee = rng.sample([person, rng.choice(cast.contacts[person])], 2)
            memo = rng.choice(["", "", "饭钱", "份子钱", "代买"])
            world.pay(
                payer, payee, world.at(world.any_day(), 8, 22), rng.choice([120, 200, 350, 600, 1000, 2000]), memo
            )
    for day in months:
        world.pay(cast.official, cast.wife, world.at(day + rng.randrange(3), 12, 22), 4000, "家用")
    for day in world.festivals():
        for payer, payee in ((cast.in_law, cast.wife), (cast.official, cast.mother), (cast.boss, cast.accountant)):
            world.pay(payer, payee, world.at(day - rng.randrange(2), 9, 22), rng.choice([666, 888, 2000]), "过节红包")
        for person in cast.adults:
            world.pay(
                rng.choice(cast.contacts[person]), person, world.at(day, 9, 22), rng.choice([88, 200, 520]), "红包"
            )
    _run_firm(world, cast, treasury)


def _run_firm(world: World, cast: Cast, treasury: Person) -> None:
    rng = world.rng
    suppliers = [world.person(f"{name}有限公司") for name in ("金石建材", "通达机械租赁", "华强钢材", "众诚劳务")]
    clients = [treasury, world.person("新城置业有限公司"), world.person("绿洲房地产开发有限公司")]
    for _ in range(2 + world.days // 40):
        day, yuan = world.any_day(), rng.randint(30, 250) * 10_000
        world.pay(rng.choice(clients), cast.firm, world.at(day, 9, 16), yuan, "工程款")
        for supplier in rng.sample(suppliers, 3):
            paid = round(yuan * rng.uniform(0.15, 0.35), -1)
            world.pay(cast.firm, supplier, world.at(day + rng.randint(1, 25), 9, 16), paid, "材料款")
    for _ in range(world.count(world.days / 40)):
        world.pay(cast.firm, cast.accountant, world.at(world.working_day(), 9, 17), rng.uniform(800, 9000), "报销")
    for _ in range(world.count(world.days / 150)):
        world.pay(cast.firm, cast.boss, world.at(world.working_day(), 9, 17), rng.randint(5, 20) * 10_000, "分红")
        world.pay(cast.boss, None, world.at(world.any_day(), 9, 17), rng.randint(1, 4) * 10_000)


def travel_alone(world: World, cast: Cast) -> None:
    for person in cast.adults:
        busy = person in (cast.boss, cast.rival, cast.official)
        for _ in range(world.count(world.days / (110 if busy else 330))):
            world.travel([person], world.other_city(), world.rng.randint(1, 4))


ORDINARY = [make_calls, spend_and_earn, travel_alone]
