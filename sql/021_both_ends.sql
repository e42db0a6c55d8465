-- A payment counts for both of its ends, and once where both statements show it.

alter table transfer add twin_in int;
alter table transfer_repeat add twin_in int;
create index idx_transfer_other on transfer (case_id, other);
comment on column transfer.twin_in is 'The import with which the other end''s own statement came to show this payment too';

-- Each entry as its own account sees it, and again as the other end does until that end has an entry of its own.
create view transfer_end with (security_invoker) as
select case_id, booked_at, import_no, row_no, own, other, sheet, amount, memo, serial, grain, reversed_in from transfer
union all
select case_id, booked_at, import_no, row_no, other, own, sheet, -amount, memo, serial, grain, least(reversed_in, twin_in)
from transfer where other <> 0;

-- Banks book one payment up to three days apart. That much is allowed where both entries name each other, by account,
-- holder or name. Otherwise the twin must be on the same day. An entry is the twin of at most one other.
create function match_twins(wanted bigint) returns void language plpgsql as $$
begin
    create temporary table entry on commit drop as
    select row_number() over (order by import_no, sheet, row_no) as id, import_no, sheet, row_no, own, other, amount,
           (booked_at at time zone (select timezone from cases where case_id = wanted))::date as day, booked_at,
           coalesce(-mine.person_no, own) as holder, coalesce(-theirs.person_no, other) as other_holder,
           my_name.name, their_name.name as other_name, theirs.number !~ '^$|\*' as definite
    from transfer t join account mine on (mine.case_id, mine.no) = (wanted, own)
    left join account theirs on (theirs.case_id, theirs.no) = (wanted, other)
    left join person my_name on (my_name.case_id, my_name.no) = (wanted, mine.person_no)
    left join person their_name on (their_name.case_id, their_name.no) = (wanted, theirs.person_no)
    where t.case_id = wanted and reversed_in is null;
    analyze entry;

    create temporary table twin (id bigint unique, twin_id bigint unique, twin_in int) on commit drop;
    insert into twin
    select e.id, t.id, greatest(e.import_no, t.import_no)
    from (select *, day + generate_series(-3, 3) as near from entry where other_holder in (select holder from entry)) e
    join entry t on (t.holder, t.amount, t.day) = (e.other_holder, -e.amount, e.near) and t.id <> e.id,
    lateral (select coalesce(t.other_holder = e.holder or t.other_name = e.name, false) as mutual) naming
    where (mutual or t.day = e.day) and (t.own = e.other or mutual or not e.definite)
    order by mutual desc, t.own = e.other desc, abs(date_part('epoch', t.booked_at - e.booked_at)), e.id, t.id
    on conflict do nothing;

    update transfer t set twin_in = twin.twin_in from entry left join twin using (id)
    where t.case_id = wanted and (t.import_no, t.sheet, t.row_no) = (entry.import_no, entry.sheet, entry.row_no)
      and t.twin_in is distinct from twin.twin_in;
    drop table entry, twin;
end $$;
select match_twins(case_id) from (select distinct case_id from transfer) as with_transfers;

create or replace view model_views.transfers with (security_barrier) as
select '[A' || own::text || ']' as own, '[A' || nullif(other, 0)::text || ']' as other,
       case when grain < 2 then booked_at at time zone (select timezone from model_gate.scope) end as booked_at, amount,
       (booked_at at time zone (select timezone from model_gate.scope))::date as day
from transfer_end where reversed_in is null and case_id = model_gate.scoped_case('transfers');
