-- Model SQL reads only the views that the agent's tool groups open, and calls that waited for approval are accounted for.

-- A view with no row here cannot be read by any agent.
create table model_gate.view_group (view text, tool_group text, primary key (view, tool_group));
insert into model_gate.view_group
select view, unnest(tool_groups) from (values
    ('calls',     array['call']),
    ('transfers', array['trans']),
    ('phones',    array['call', 'track', 'graph', 'person']),
    ('accounts',  array['trans', 'graph', 'person']),
    ('people',    array['call', 'trans', 'track', 'graph', 'person']),
    ('relations', array['person'])
) as opened (view, tool_groups);

create function model_gate.views_of(tool_groups text[]) returns text[]
    language sql stable security definer set search_path = pg_catalog, pg_temp as $$
    select array(select distinct view from model_gate.view_group where tool_group = any(tool_groups) order by view)
$$;

alter table model_gate.scope add views text[] not null;

drop function model_gate.enter(bigint);
create function model_gate.enter(wanted bigint, tool_groups text[]) returns void
    language sql security definer set search_path = pg_catalog, pg_temp as $$
    insert into model_gate.scope (case_id, timezone, views)
    select case_id, timezone, model_gate.views_of(tool_groups) from public.cases where case_id = wanted
$$;

-- Each view asks for the case under its own name. It raises, because no rows would read as "there are no transfers".
-- The planner calls a stable function to see how large the case is, and the cost makes it the key of an index scan.
create function model_gate.scoped_case(view text) returns bigint
    language plpgsql stable cost 10000 security definer set search_path = pg_catalog, pg_temp as $$
declare
    entered model_gate.scope;
begin
    select * into entered from model_gate.scope;
    if view <> all(entered.views) then
        raise exception 'This agent may not read %. See list_tables.', view using errcode = 'CW002';
    end if;
    return entered.case_id;
end $$;

do $$
declare
    one record;
begin
    for one in select viewname, definition from pg_views where schemaname = 'model_views' loop
        execute format(
            'create or replace view model_views.%I with (security_barrier) as %s',
            one.viewname, replace(one.definition, 'scoped_case()', format('scoped_case(%L)', one.viewname))
        );
    end loop;
end $$;
drop function model_gate.scoped_case();

-- In a run, the row of a call that waits is followed by a row with its outcome. Only that one is counted.
create or replace function tool_call_totals() returns table (code text, outcome text, calls bigint, millis bigint)
    language sql stable security definer set search_path = pg_catalog, public, pg_temp as $$
    select code, outcome, count(*), sum(millis) from tool_call_log join agent_tool using (code)
    where outcome <> 'needs_approval' or session_id is null group by code, outcome
$$;

-- Who approved or rejected the calls of an answer.
alter table agent_insight_message add approvals jsonb not null default '[]';
alter table agent_message add approvals jsonb not null default '[]';
