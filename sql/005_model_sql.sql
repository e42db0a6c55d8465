-- What SQL written by a model can read: one case, in handles, without any free text.
-- These schemas are apart from `public`, all of which the application's role may use.

create schema model_gate;
create schema model_views;

-- A row here is never committed, so only the transaction that wrote it sees it. A setting would fall to set_config.
create table model_gate.scope (case_id bigint not null, timezone text not null);

create function model_gate.refuse_commit() returns trigger language plpgsql as $$
begin
    raise exception 'A scope must be rolled back';
end $$;
create constraint trigger never_committed after insert on model_gate.scope
    deferrable initially deferred for each row execute function model_gate.refuse_commit();

create function model_gate.enter(wanted bigint) returns void
    language sql security definer set search_path = pg_catalog, pg_temp as $$
    insert into model_gate.scope select case_id, timezone from public.cases where case_id = wanted
$$;

-- The planner calls a stable function to see how large the case is, where a subquery would leave it to guess. The
-- cost makes it call this once, as the key of an index scan, and not for each row.
create function model_gate.scoped_case() returns bigint
    language sql stable cost 10000 security definer set search_path = pg_catalog, pg_temp as $$
    select case_id from model_gate.scope
$$;

-- The grants hand this function to a role that can read the views and nothing else. Inside a definer function the
-- role cannot be changed, and a cursor takes exactly one statement.
create function model_gate.run(query text, most_rows int, most_bytes int) returns setof text
    language plpgsql security definer set search_path = pg_catalog, model_views, pg_temp as $$
declare
    answer refcursor;
    line text;
begin
    -- A dump restored without owners leaves the function to the database's owner until the next migration.
    if has_table_privilege('public.cases', 'select') or not current_setting('transaction_read_only')::boolean then
        raise exception 'Model SQL is not confined. Run the migration.' using errcode = 'CW001';
    end if;
    open answer no scroll for execute format(e'select row_to_json(answer.*)::text from (%s\n) as answer', query);
    -- A last NULL says that more rows follow.
    for n in 0..most_rows loop
        fetch answer into line;
        exit when not found;
        most_bytes := most_bytes - octet_length(line);
        if n = most_rows or most_bytes < 0 then
            return next null;
            exit;
        end if;
        return next line;
    end loop;
    close answer;
end $$;

-- The views run as their owner, whom row-level security does not confine. The scope row does.
create view model_views.calls with (security_barrier) as
select '[N' || own::text || ']' as own, '[N' || other::text || ']' as other,
       started_at at time zone (select timezone from model_gate.scope) as started_at,
       duration, case direction when 1 then 'out' when 2 then 'in' end as direction, is_text
from call_record where case_id = model_gate.scoped_case();

create view model_views.transfers with (security_barrier) as
select '[A' || own::text || ']' as own, '[A' || nullif(other, 0)::text || ']' as other,
       booked_at at time zone (select timezone from model_gate.scope) as booked_at, amount
from transfer where reversed_in is null and case_id = model_gate.scoped_case();

create view model_views.phones with (security_barrier) as
select '[N' || ph.no::text || ']' as phone, '[P' || ph.person_no::text || ']' as person,
       coalesce(ph.tag, pe.tag, case when ph.service then 'service' end) as tag
from phone ph left join person pe on pe.case_id = ph.case_id and pe.no = ph.person_no
where ph.case_id = model_gate.scoped_case();

create view model_views.accounts with (security_barrier) as
select '[A' || no::text || ']' as account, '[P' || person_no::text || ']' as person
from account where case_id = model_gate.scoped_case();

create view model_views.people with (security_barrier) as
select '[P' || no::text || ']' as person, name is not null as named, tag
from person where case_id = model_gate.scoped_case();

create view model_views.relations with (security_barrier) as
select distinct '[P' || person_no::text || ']' as person, '[P' || other_no::text || ']' as other
from relation where case_id = model_gate.scoped_case();
