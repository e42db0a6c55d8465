"""The patterns of money that can be planted in ordinary life. They name their parties by account."""

import numpy as np

from casewise.local.fiction.ordinary import festival_days
from casewise.local.fiction.world import CASH, Planted, World


def _receiver(world: World) -> int:
    return int(world.random.choice(sorted(world.statements & world.subjects.keys())))


def _note(world: World, kind: str, own: int, other: int) -> None:
    world.planted.append(Planted(kind, (world.account(own),), world.account(other)))


def _cash_memo(world: World, deposit: bool) -> str:
    return {"zh": ("现金支取", "现金存入"), "en": ("cash withdrawal", "cash deposit")}[world.language][deposit]


def _parts(world: World, amount: float) -> list[float]:
    """Most sums are paid whole."""
    count = int(world.random.choice([1, 1, 2, 3]))
    return list(np.round(amount * world.random.dirichlet([8] * count), -2).tolist())


def fund_chain(world: World) -> None:
    """Through up to three holders, of whom one may have no statement."""
    random, receiver = world.random, _receiver(world)
    source, *between = world.parties(world.between(2, 5)).tolist()
    unseen = random.choice(between[1:]) if len(between) > 1 and random.random() < 0.4 else None
    world.statements.update(set(between) - {unseen})
    # In a short history each holder takes a day or two, or the sum would arrive after the records end.
    slow = world.days > 40
    for day in random.integers(0, world.days - (32 if slow else 7), world.between(1, 6)).tolist():
        amount = 1000.0 * world.between(30, 400)
        for payer, payee in zip([source, *between], [*between, receiver], strict=True):
            for part in _parts(world, amount):
                world.pay(payer, payee, day := day + slow * world.between(0, 2), part)
            day, amount = day + world.between(1, 6 if slow else 3), amount * random.uniform(0.85, 1)
    _note(world, "fund_chain", receiver, source)


def cash_handover(world: World) -> None:
    random, taker, giver = world.random, _receiver(world), world.party()
    world.statements.add(giver)
    for day in random.integers(0, max(world.days - 12, 1), world.between(1, 5)).tolist():
        amount = 10_000 * world.between(3, 30)
        world.pay(giver, CASH, day, amount, _cash_memo(world, False))
        for part in _parts(world, amount * random.uniform(0.85, 1)):
            world.pay(CASH, taker, day := day + world.between(1, 4), part, _cash_memo(world, True))
    _note(world, "cash_handover", taker, giver)


def split_cash(world: World) -> None:
    holder = world.party()
    world.statements.add(holder)
    for day in world.random.integers(0, max(world.days - 12, 1), world.between(1, 4)).tolist():
        for _ in range(world.between(3, 6)):
            amount = 100 * world.between(440, 500)
            world.pay(CASH, holder, day := day + world.between(0, 3), amount, _cash_memo(world, True))
    _note(world, "split_cash", holder, holder)


def gift(world: World) -> None:
    receiver, giver = _receiver(world), world.party()
    for day in world.random.permutation(festival_days(world))[: world.between(1, 5)].tolist():
        world.pay(giver, receiver, max(day - world.between(0, 7), 0), 2000 * world.between(4, 30))
    _note(world, "gift", receiver, giver)


MONEY_PATTERNS = (fund_chain, cash_handover, split_cash, gift)
