"""One seeded case: its files, and the truth about it."""

import random
from dataclasses import dataclass
from pathlib import Path

from bench.blind.cast import Cast
from bench.blind.files import write_case
from bench.blind.life import ORDINARY, hold_tenders
from bench.blind.lookalikes import LOOKALIKES
from bench.blind.plot import THREADS, Thread, contact_around_tenders, go_between
from bench.blind.world import Person, World

LENGTHS = [10, 30, 90, 180, 270, 365, 365, 540, 730, 1095]
LEAST_THREADS = 3


@dataclass
class Truth:
    """`takers`, `givers` and `bystanders` give each person as all the names and numbers that they go by."""

    seed: int
    guilty: bool
    days: int
    records: int
    roles: dict[str, str]
    threads: list[Thread]
    lookalikes: list[str]
    takers: list[list[str]]
    givers: list[list[str]]
    bystanders: list[list[str]]


def generate(seed: int, guilty: bool, folder: Path) -> Truth:
    rng = random.Random(f"{seed} {guilty}")
    while True:
        world = World(rng, LENGTHS[seed % len(LENGTHS)])
        cast = Cast(world)
        hold_tenders(world)
        for part in ORDINARY:
            part(world, cast)
        happened = [act(world, cast) for act, share in LOOKALIKES.items() if rng.random() < share]
        plot = rng.sample(THREADS, rng.randint(3, 7)) if guilty else []
        threads = [thread for act in THREADS if act in plot for thread in act(world, cast, rng.random())]
        # An honest official knows contractors too. Those who use a go-between keep apart.
        if go_between not in plot or contact_around_tenders in plot:
            for other in (cast.boss, cast.broker):
                for _ in range(rng.randint(0, 2 + world.days // 60)):
                    world.talk(cast.official, other, world.at(world.working_day(), 9, 17))
        if not guilty or len({thread.kind for thread in threads}) >= LEAST_THREADS:
            break
    roles = {role: person.name for role, person in vars(cast).items() if isinstance(person, Person)}
    sides = ([person.identifiers() for person in side] for side in (cast.takers, cast.givers, cast.bystanders))
    records = write_case(world, cast, folder)
    return Truth(seed, guilty, world.days, records, roles, threads, [story for story in happened if story], *sides)
