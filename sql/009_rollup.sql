-- The rollup: the same calls packed as arrays, which db/rollup.py writes and reads.
create table call_block (
    case_id   bigint not null,
    shard     smallint not null,
    month     int not null,
    import_no int not null,
    calls     bytea not null,
    visits    bytea,
    primary key (case_id, shard, month, import_no),
    foreign key (case_id, import_no) references import_file (case_id, no) on delete cascade
);
create index idx_call_block_import on call_block (case_id, import_no);
alter table call_block alter calls set storage external, alter visits set storage external;
comment on column call_block.visits is 'The records that name a cell, as analysis/signals/visits.py reads them';
call confine_to_case('call_block');

create table pair_rollup (
    case_id  bigint not null references cases on delete cascade,
    shard    smallint not null,
    pairs    bytea not null,
    sizes    bytea not null,
    months   bytea not null,
    counts   bytea not null,
    coverage bytea not null,
    primary key (case_id, shard)
);
alter table pair_rollup
    alter pairs set storage external, alter sizes set storage external, alter months set storage external,
    alter counts set storage external, alter coverage set storage external;
call confine_to_case('pair_rollup');

create table pair_leaders (
    case_id bigint primary key references cases on delete cascade,
    pairs   bytea not null,
    sizes   bytea not null,
    months  bytea not null,
    counts  bytea not null,
    totals  int[] not null
);
call confine_to_case('pair_leaders');
