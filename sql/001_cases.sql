-- Cases, their members and the audit log, and the rule that keeps one case from seeing another.

-- The setting reads NULL on a new connection and '' on a reused one.
create function current_case() returns bigint language sql stable parallel safe
    return nullif(current_setting('casewise.case_id', true), '')::bigint;

-- Security is enabled and not forced: the owner must be able to dump and migrate every row.
create procedure confine_to_case(tbl regclass, append_only boolean default false) language plpgsql as $$
begin
    execute format('alter table %s enable row level security', tbl);
    if append_only then
        execute format('create policy read_case on %s for select using (case_id = current_case())', tbl);
        execute format('create policy add_to_case on %s for insert with check (case_id = current_case())', tbl);
    else
        -- The subquery is evaluated once, and not for each of a million inserted rows.
        execute format(
            'create policy own_case on %s using (case_id = current_case()) with check (case_id = (select current_case()))',
            tbl
        );
    end if;
end $$;

create table cases (
    case_id    bigint primary key,
    name       text not null,
    timezone   text not null,
    region     text not null,
    language   text not null check (language in ('zh', 'en')),
    fictional  boolean not null default false,
    created_by text not null,
    create_at  timestamptz not null default now()
);
call confine_to_case('cases');

create table case_member (
    case_id   bigint not null references cases on delete cascade,
    user_id   text not null,
    create_at timestamptz not null default now(),
    primary key (case_id, user_id)
);
create index idx_case_member_user on case_member (user_id);
call confine_to_case('case_member');

-- The only read across cases: the list that a user chooses from.
create function cases_of(member text) returns setof cases
    language sql stable security definer set search_path = pg_catalog, public, pg_temp as $$
    select c.* from cases c join case_member m using (case_id) where m.user_id = member
$$;

create table audit_log (
    case_id   bigint not null references cases on delete cascade,
    id        bigint generated always as identity,
    user_id   text not null,
    action    text not null,
    detail    jsonb not null,
    create_at timestamptz not null default now(),
    primary key (case_id, id)
);
call confine_to_case('audit_log', append_only => true);

create table sensitive_date (
    case_id bigint not null references cases on delete cascade,
    day     date not null,
    label   text not null,
    primary key (case_id, day)
);
call confine_to_case('sensitive_date');
