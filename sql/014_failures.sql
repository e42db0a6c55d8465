-- Imports that can be taken up again, and deletions that leave nothing of a case behind.

alter table import_file
    add column begun       boolean not null default false,
    add column interrupted boolean not null default false,
    add column upload_due  timestamptz;
update import_file set begun = true where status <> 'WAITING' or sha256 is not null;
comment on column import_file.begun is 'Its file has arrived, so nothing more is expected of the upload';
comment on column import_file.interrupted is 'Failed through no fault of the file, so the next trigger runs it again';
comment on column import_file.upload_due is 'When the client asked for its upload to be taken as cut';

-- A deleted case whose files or statistics may remain. The row goes when they have.
create table unfinished_deletion (id bigint primary key);
-- Stands for the cases that earlier releases deleted.
insert into unfinished_deletion select 0 where exists (select from pg_stats where schemaname = 'public');

-- The planner keeps samples of each column's values: names, numbers and memos of every case.
create function sampled_case_tables() returns setof text
    language sql stable security definer set search_path = pg_catalog, public, pg_temp as $$
    select c.relname::text from pg_class c join pg_attribute a on a.attrelid = c.oid and a.attname = 'case_id'
    where c.relkind = 'r' and c.relnamespace = 'public'::regnamespace
      and exists (select from pg_stats s where s.schemaname = 'public' and s.tablename = c.relname)
    order by 1
$$;

-- ANALYZE leaves the old samples of an empty table as they are, and only a superuser can delete them. So it is given one
-- blank row, which no other transaction sees. The table's constraints are as before when this returns.
create procedure owner_only.sample_blank_row(tbl regclass) language plpgsql as $$
declare
    item record;
    restore text[] := '{}';
    step text;
begin
    for item in select conname, contype, pg_get_constraintdef(oid) as definition from pg_constraint
                where conrelid = tbl and (contype = 'c' or contype = 'f' and not condeferrable) loop
        if item.contype = 'c' then
            execute format('alter table %s drop constraint %I', tbl, item.conname);
            restore := restore || format('alter table %s add constraint %I %s', tbl, item.conname, item.definition);
        else
            execute format('alter table %s alter constraint %I deferrable', tbl, item.conname);
            restore := restore || format('alter table %s alter constraint %I not deferrable', tbl, item.conname);
        end if;
    end loop;
    for item in select tgname from pg_trigger where tgrelid = tbl and not tgisinternal and tgenabled = 'O' loop
        execute format('alter table %s disable trigger %I', tbl, item.tgname);
        restore := restore || format('alter table %s enable trigger %I', tbl, item.tgname);
    end loop;
    set constraints all deferred;
    execute (
        select format(
            'insert into %s (%s) overriding system value values (%s)', tbl, string_agg(quote_ident(attname), ', '),
            string_agg(quote_nullable(case
                when not attnotnull then null
                when typcategory = 'A' then '{}'
                when typcategory = 'D' then 'epoch'
                when typcategory = 'R' then 'empty'
                when typcategory = 'E' then (select min(enumlabel::text) from pg_enum where enumtypid = atttypid)
                when typname = 'uuid' then repeat('0', 32)
                else '0'
            end), ', ')
        )
        from pg_attribute join pg_type t on t.oid = atttypid
        where attrelid = tbl and attnum > 0 and not attisdropped and attgenerated = ''
    );
    execute format('analyze %s', tbl);
    execute format('delete from %s', tbl);
    set constraints all immediate;
    foreach step in array restore loop
        execute step;
    end loop;
end $$;

-- Replaces a table's samples with new ones. False if that must be tried again, as while an import or a backup has it.
create function resample(table_name text) returns boolean language plpgsql security definer
    set search_path = pg_catalog, public, pg_temp set lock_timeout = '2s' as $$
declare
    tbl regclass := (select quote_ident(name) from sampled_case_tables() name where name = table_name);
    filled boolean;
begin
    execute format('analyze %s', tbl);
    if (select reltuples > 0 from pg_class where oid = tbl) then
        return true;
    end if;
    -- Readers queue behind this lock, so it is not waited for long.
    set local lock_timeout = '200ms';
    execute format('lock table %s', tbl);
    execute format('select exists (select from %s)', tbl) into filled;
    if filled then
        return false;
    end if;
    call owner_only.sample_blank_row(tbl);
    return (select reltuples > 0 from pg_class where oid = tbl);
exception when lock_not_available or deadlock_detected then
    return false;
end $$;
