-- Imported files and the records that they hold.

create table import_file (
    case_id    bigint not null references cases on delete cascade,
    id         bigint not null,
    no         int,
    kind       text not null check (kind in ('calls', 'transfers', 'people', 'document')),
    filename   text not null,
    status     text not null default 'WAITING'
               check (status in ('WAITING', 'RUNNING', 'PREVIEW', 'DONE', 'FAILED', 'UNDONE')),
    sha256     text,
    timezone   text not null,
    sheets     text[] not null default '{}',
    rows_read  int not null default 0,
    stored     int not null default 0,
    duplicates int not null default 0,
    rejected   int not null default 0,
    created_by text not null,
    create_at  timestamptz not null default now(),
    options    jsonb not null default '{}',
    preview    boolean not null default false,
    findings   jsonb not null default '{}',
    status_at  timestamptz not null default now(),
    primary key (case_id, id),
    unique (case_id, no)
);
call confine_to_case('import_file');
comment on column import_file.no is 'Order of storing. A report pins the last one that it counted';

-- Apart from import_file, whose row a running import keeps locked.
create table import_progress (
    case_id bigint not null,
    id      bigint not null,
    share   real not null default 0,
    primary key (case_id, id),
    foreign key (case_id, id) references import_file on delete cascade
);
call confine_to_case('import_progress');

-- A foreign key costs seconds per million rows. Parties are never deleted, and a trigger cascades to the largest table.
create table call_record (
    case_id    bigint not null,
    started_at timestamptz not null,
    import_no  int not null,
    row_no     int not null,
    own        int not null,
    other      int not null,
    duration   int,
    sheet      smallint not null,
    direction  smallint not null check (direction between 0 and 2),
    is_text    boolean not null,
    cell       text collate "C",
    dialled    int,
    grain      smallint not null default 0,
    device     text collate "C",
    sim        text collate "C",
    -- Rows arrive by pair, so each one searches this index. A comparison ends sooner with row_no before sheet.
    primary key (case_id, import_no, row_no, sheet, own)
);
create index idx_call_pair on call_record (case_id, own, other, started_at);
call confine_to_case('call_record');
comment on column call_record.other is 'A phone.no, or 0 where the record has no other number';
comment on column call_record.dialled is 'The short number that the file holds, where `other` is its full one';
comment on column call_record.direction is '0 unknown, 1 outgoing, 2 incoming';
comment on column call_record.sheet is 'Index into import_file.sheets, from 0';
comment on column call_record.grain is 'The file gave the time to the 0 second, 1 minute or 2 day';

create function delete_calls() returns trigger
    language plpgsql security definer set search_path = pg_catalog, public, pg_temp as $$
begin
    delete from call_record
    where case_id = any(array(select distinct case_id from gone))
      and (case_id, import_no) in (select case_id, no from gone);
    return null;
end $$;
create trigger delete_calls after delete on import_file referencing old table as gone
    for each statement execute function delete_calls();

-- Rows that repeat an earlier file's. They count if that import is undone.
create table call_repeat (
    like call_record including defaults,
    primary key (case_id, import_no, sheet, row_no, own),
    foreign key (case_id, import_no) references import_file (case_id, no) on delete cascade
);
call confine_to_case('call_repeat');

create table transfer (
    case_id   bigint not null,
    booked_at timestamptz not null,
    import_no int not null,
    row_no    int not null,
    own       int not null,
    other     int not null,
    sheet     smallint not null,
    amount    numeric not null,
    memo      text,
    serial    text,
    grain     smallint not null default 0,
    reversal  boolean not null default false,
    reversed_in int,
    primary key (case_id, import_no, sheet, row_no),
    foreign key (case_id, import_no) references import_file (case_id, no) on delete cascade
);
create index idx_transfer_pair on transfer (case_id, own, other, booked_at);
call confine_to_case('transfer');
comment on column transfer.other is 'An account.no, or 0 where the record has no other side';
comment on column transfer.amount is 'Positive into the own account, negative out of it';
comment on column transfer.reversal is 'The file marks this entry as taking back another';
comment on column transfer.reversed_in is
    'On an entry and its reversal, which together moved no money: the import that made the pair complete';

create table transfer_repeat (
    like transfer including defaults,
    primary key (case_id, import_no, sheet, row_no),
    foreign key (case_id, import_no) references import_file (case_id, no) on delete cascade
);
call confine_to_case('transfer_repeat');

create table relation (
    case_id   bigint not null,
    import_no int not null,
    person_no int not null,
    other_no  int not null,
    label     text not null,
    primary key (case_id, import_no, person_no, other_no, label),
    foreign key (case_id, import_no) references import_file (case_id, no) on delete cascade
);
call confine_to_case('relation');

create table passage (
    case_id   bigint not null,
    import_no int not null,
    no        int not null,
    page      int,
    body      text not null,
    primary key (case_id, import_no, no),
    foreign key (case_id, import_no) references import_file (case_id, no) on delete cascade
);
call confine_to_case('passage');

-- Until these are analysed, the planner takes a new case for empty and joins its parties row by row, and takes an
-- older one for the whole table and scans it. Autovacuum comes late, or never where the case is small beside others.
create function analyse_records() returns void
    language plpgsql security definer set search_path = pg_catalog, public, pg_temp as $$
begin
    analyze (skip_locked) phone (case_id, no, person_no, tag, service), person (case_id, no, tag),
        account (case_id, no, person_no), known_name (case_id, head), name_claim (case_id, import_no, rank),
        call_record (case_id, import_no, own), transfer (case_id, import_no, own);
end $$;
