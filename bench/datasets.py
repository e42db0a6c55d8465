"""Large cases of two shapes, imported once and found again by name."""

from concurrent.futures import ProcessPoolExecutor
from datetime import datetime
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from bench import rig
from casewise.db import cases
from casewise.db.scope import CaseScope, Db, open_case
from casewise.imports.pipeline import import_path
from casewise.local.fiction.cases import write_call_file

SUBJECTS, CONTACTS, DAYS = 40, 1000, 730


def write_heavy_users(path: Path, rows: int, seed: int) -> None:
    """Forty subjects over two years, each with a thousand contacts of whom a few take most calls."""
    rng = np.random.default_rng(seed)
    own = rng.integers(SUBJECTS, size=rows)
    other = own * CONTACTS * 9 // 10 + (rng.random(rows) ** 3 * CONTACTS).astype(int)
    seconds = rng.integers(DAYS, size=rows) * 86_400 + (rng.normal(14, 4, rows) * 3600).astype(int) % 86_400
    times = (np.datetime64(datetime(2024, 1, 1), "s") + np.sort(seconds)).astype(str)
    ways = rng.choice(["主叫", "被叫"], rows)
    with path.open("w", encoding="utf-8") as file:
        file.write("本方号码,本方姓名,对方号码,起始时间,通话时长,呼叫类型\n")
        columns = (own, other, times, rng.integers(600, size=rows), ways)
        for a, b, at, length, way in zip(*(column.tolist() for column in columns), strict=True):
            file.write(f"138{a:08},对象{a},139{b:08},{at},{length},{way}\n")


SHAPES = {"ordinary life": write_call_file, "heavy users": write_heavy_users}


def case_of(data: Path, shape: str, rows: int, seed: int = 21) -> CaseScope:
    name = f"{shape}, {rows:,} records, seed {seed}"
    found = Db().value("select case_id from cases_of(%(user)s) where name = %(name)s", user=rig.USER.id, name=name)
    if found:
        return open_case(rig.USER, found)
    path = data / "generated.csv"
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        process.submit(SHAPES[shape], path, rows, seed).result()
    case = cases.create(rig.USER, "importing", language="en", fictional=True)
    receipt = import_path(case, path)
    assert receipt.stored == rows, receipt.message
    cases.change(case, name, None)
    path.unlink()
    return case
