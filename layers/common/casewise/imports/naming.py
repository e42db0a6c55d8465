"""Gives numbers their handles, and works out who holds each and what each person is called.

Every name that a file or an analyst gave is a row of `name_claim`. Holders and names are derived from the claims that
remain, so undoing an import is deleting its claims.
"""

from typing import Literal

from psycopg.rows import scalar_row

from casewise.db.scope import CaseScope
from casewise.imports.staging import derive
from casewise.imports.values.phones import is_service

Holdable = Literal["phone", "account"]
HOLDABLE: tuple[Holdable, ...] = ("phone", "account")
FORMER, RECORDED, DECLARED, TYPED = -1, 0, 1, 2
"""A claim's rank: a name no longer used, one beside a record, one in a people file, one that an analyst typed."""


def last_no(tx: CaseScope, table: str) -> int:
    return int(tx.value(f"select coalesce(max(no), 0) from {table} where case_id = %(case_id)s"))


def number(tx: CaseScope, table: Holdable, last: int) -> None:
    """From the temporary table `mention` to `numbered`. The numbers that the case has not seen follow `last`."""
    derive(
        tx,
        "numbered",
        f"""
        select number, coalesce(no, %(last)s + row_number() over (partition by no is null order by place))::int as no
        from (select number, min(place) as place from mention where number <> '' group by 1) mentioned
        left join (select number, no from {table} where case_id = %(case_id)s) known using (number)
        """,
        last=last,
    )


def register(tx: CaseScope, table: Holdable) -> None:
    """Numbers what is mentioned, and stores what is new."""
    number(tx, table, last := last_no(tx, table))
    new = "from numbered where no > %(last)s"
    if table == "account":
        tx.rows(f"insert into account (case_id, no, number) select %(case_id)s, no, number {new}", last=last)
        return
    with tx.connection.cursor("new_numbers", row_factory=scalar_row) as numbers:
        numbers.itersize = 20_000
        numbers.execute(f"select number {new}", {"last": last})
        services = [found for found in numbers if is_service(found, tx.region)]
    tx.rows(
        "insert into phone (case_id, no, number, service)"
        f" select %(case_id)s, no, number, number = any(%(services)s::text[]) {new} order by no",
        last=last,
        services=services,
    )


def claim_from_records(tx: CaseScope, table: Holdable, no: int) -> None:
    """Each named number gets a person of its own, since two people may share a name."""
    if not tx.value("select exists (select from staged_name)"):
        return
    last = last_no(tx, "person")
    derive(
        tx,
        "alone",
        f"""
        select no, name,
               coalesce(person_no, %(last)s + row_number() over (partition by person_no is null order by place))::int
               as person_no
        from (
            select no, min(name) as name, min(place) as place from mention join numbered using (number)
            where name is not null group by 1
        ) named left join (
            select {table}_no as no, min(person_no) as person_no from name_claim
            where case_id = %(case_id)s and rank = {RECORDED} group by 1
        ) earlier using (no)
        """,
        last=last,
    )
    tx.rows(
        "insert into person (case_id, no, name) select %(case_id)s, person_no, name from alone"
        " where person_no > %(last)s order by person_no",
        last=last,
    )
    tx.rows(
        f"""
        insert into name_claim (case_id, import_no, rank, person_no, {table}_no, name, folded)
        select distinct %(case_id)s::bigint, %(no)s::int, {RECORDED}, person_no, no, mention.name, folded
        from mention join numbered using (number) join alone using (no)
        join staged_name on staged_name.name = mention.name
        """,
        no=no,
    )
    _claim_loose_names(tx, no)
    note_affected(tx, no)
    settle(tx)


def _claim_loose_names(tx: CaseScope, no: int) -> None:
    """A name beside no number must not reach a model either, so it gets a person who holds nothing."""
    tx.rows(
        f"""
        with loose as (
            select name, folded,
                   coalesce(person_no, %(last)s + row_number() over (partition by person_no is null order by folded))
                   as person_no
            from (
                select folded, min(name) as name from mention join staged_name using (name) where number = '' group by 1
            ) named left join (
                select folded, min(person_no) filter (where phone_no is null and account_no is null) as person_no,
                       true as known
                from name_claim where case_id = %(case_id)s and rank = {RECORDED} group by 1
            ) earlier using (folded)
            where person_no is not null or known is null
        ), people as (
            insert into person (case_id, no) select %(case_id)s, person_no from loose where person_no > %(last)s
        )
        insert into name_claim (case_id, import_no, rank, person_no, name, folded)
        select %(case_id)s, %(no)s, {RECORDED}, person_no, name, folded from loose
        """,
        last=last_no(tx, "person"),
        no=no,
    )


def note_affected(tx: CaseScope, no: int) -> None:
    sql = "select phone_no, account_no, person_no from name_claim where case_id = %(case_id)s and import_no = %(no)s"
    derive(tx, "affected", sql, no=no)


def settle(tx: CaseScope) -> None:
    """Derives holders, names and tags anew for the parties in the temporary table `affected`."""
    around = [
        f"select person_no from {source} where case_id = %(case_id)s and {column} in (select {table}_no from affected)"
        for table in HOLDABLE
        for source, column in ((table, "no"), ("name_claim", f"{table}_no"))
    ]
    derive(tx, "touched", " union ".join(["select person_no from affected", *around]))
    for table in HOLDABLE:
        tx.rows(
            f"""
            update {table} t set person_no = best.person_no from (
                select distinct on (a.no) a.no, c.person_no
                from (select distinct {table}_no as no from affected) a
                left join name_claim c on c.case_id = %(case_id)s and c.{table}_no = a.no and c.rank >= {RECORDED}
                order by a.no, c.rank desc, c.import_no desc
            ) best
            where t.case_id = %(case_id)s and t.no = best.no and not t.pinned
              and t.person_no is distinct from best.person_no
            """
        )
    derive(
        tx,
        "held",
        """
        select * from (
            select c.*, coalesce(p.person_no, a.person_no, c.person_no) as holder from name_claim c
            left join phone p on p.case_id = %(case_id)s and p.no = c.phone_no
            left join account a on a.case_id = %(case_id)s and a.no = c.account_no
            where c.case_id = %(case_id)s
        ) claims where holder in (select person_no from touched)
        """,
    )
    _name_people(tx)
    tx.rows(
        "insert into known_name (case_id, person_no, folded)"
        " select distinct %(case_id)s::bigint, holder, folded from held order by 2 on conflict do nothing"
    )
    # A name is dropped from one person only where another now answers to it, so it is always redacted.
    tx.rows(
        """
        delete from known_name k
        where case_id = %(case_id)s and person_no in (select person_no from touched)
          and folded in (select folded from held)
          and not exists (select from held where holder = k.person_no and held.folded = k.folded)
        """
    )


def _name_people(tx: CaseScope) -> None:
    """Among the names beside records the fullest wins, so the order of imports does not matter."""
    tx.rows(
        f"""
        update person p set name = best.name,
            tag = case when p.tagged_by = 'file' or (p.tagged_by is null and p.tag is null) then best.tag
                  else p.tag end,
            tagged_by = coalesce(p.tagged_by, case when p.tag is null and best.tag is not null then 'file' end)
        from (
            select distinct on (t.person_no) t.person_no, h.name, min(h.tag) over (partition by t.person_no) as tag
            from touched t left join held h
                on h.holder = t.person_no and (h.rank = {RECORDED} or (h.rank > {RECORDED} and h.person_no = h.holder))
            order by t.person_no, h.rank desc, h.person_no = h.holder desc,
                     case when h.rank = {DECLARED} then h.import_no end desc, strpos(h.name, '*') > 0,
                     length(h.name) desc, h.name
        ) best
        where p.case_id = %(case_id)s and p.no = best.person_no
          and (p.name, p.tag) is distinct from (best.name, best.tag)
        """
    )
