"""Time and peak memory of an import, beside a plain COPY of clean rows into a table with the same indexes.

python bench/imports.py [--again] [ROWS ...]
"""

import argparse
import multiprocessing
import random
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime, timedelta
from pathlib import Path

import psycopg

from casewise.db import cases
from casewise.db.migrate import migrate
from casewise.db.scope import open_case
from casewise.domain.types import User
from casewise.imports.pipeline import import_path
from casewise.local.folder import configure, use_folder
from casewise.local.postgres import private_postgres

USER = User("bench")
ROWS_PER_SUBJECT, CONTACTS = 10_000, 400


def calls(rows: int) -> Iterator[tuple[int, int, datetime, int, int, int]]:
    """Two years in time order. Each subject has a few close contacts and a long tail."""
    rng, subjects = random.Random(1), max(rows // ROWS_PER_SUBJECT, 1)
    for row in range(rows):
        own = rng.randrange(subjects)
        other = subjects + own * CONTACTS + int(rng.random() ** 3 * CONTACTS)
        at = datetime(2023, 1, 1) + timedelta(seconds=row * 730 * 86_400 // rows)
        yield own + 1, other + 1, at, int(rng.expovariate(1 / 120)), rng.randint(1, 2), rng.randrange(2000) + 1


def write_files(rows: int, operator: Path, clean: Path) -> None:
    with operator.open("w", encoding="utf-8") as file, clean.open("w") as plain:
        file.write("本方号码,本方姓名,对方号码,对方姓名,起始时间,通话时长,呼叫类型,基站ID\n")
        for row, (own, other, at, seconds, way, cell) in enumerate(calls(rows), 2):
            name, direction = f"联系人{other}" * (other % 5 == 0), "主叫" if way == 1 else "被叫"
            file.write(f"138{own:08},对象{own},139{other:08},{name},{at},{seconds},{direction},{cell}\n")
            plain.write(f"1\t{at}+08\t1\t{row}\t{own}\t{other}\t{seconds}\t0\t{way}\tf\t{cell}\n")


def plain_copy(url: str, clean: Path) -> float:
    columns = "case_id, started_at, import_no, row_no, own, other, duration, sheet, direction, is_text, place"
    with psycopg.connect(url, autocommit=True) as connection, clean.open("rb") as file:
        connection.execute("create table plain (like call_record including all)")
        started = time.perf_counter()
        with connection.cursor().copy(f"copy plain ({columns}) from stdin") as copy:
            while block := file.read(1 << 20):
                copy.write(block)
        elapsed = time.perf_counter() - started
        connection.execute("drop table plain")
    return elapsed


def timed_import(case_id: int, path: Path, rows: int) -> tuple[float, float]:
    started = time.perf_counter()
    receipt = import_path(open_case(USER, case_id), path)
    assert receipt.stored + receipt.duplicates == rows, receipt.message
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.perf_counter() - started, peak / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=[100_000, 1_000_000, 5_000_000])
    parser.add_argument("--again", action="store_true", help="also import each file a second time")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, private_postgres(use_folder(Path(folder)), "bench") as url:
        configure(app_database_url=migrate(url).app_url)
        operator, clean = Path(folder, "calls.csv"), Path(folder, "clean.tsv")
        print(f"{'rows':>10} {'':<7}{'import s':>9} {'COPY s':>7} {'ratio':>6} {'µs/row':>7} {'peak MB':>8}")
        for rows in arguments.rows:
            write_files(rows, operator, clean)
            baseline, case = plain_copy(url, clean), cases.create(USER, f"{rows} rows")
            for label in ("new", "again")[: 1 + arguments.again]:
                # A process of its own, so that the peak is this import's alone.
                with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                    seconds, peak = pool.submit(timed_import, case.id, operator, rows).result()
                figures = f"{seconds:9.1f} {baseline:7.1f} {seconds / baseline:6.1f} {seconds / rows * 1e6:7.1f}"
                print(f"{rows:10,} {label:<7}{figures} {peak:8.0f}", flush=True)


if __name__ == "__main__":
    main()
