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

-- Each pair's calls per month, three ways, which db/pair_months.py writes and reads. Numbers are little-endian.
create table pair_rollup (
    case_id  bigint not null references cases on delete cascade,
    shard    smallint not null,
    owns     bytea not null,
    others   bytea not null,
    cells    bytea not null,
    months   int[] not null,
    starts   int[] not null,
    coverage bytea not null,
    primary key (case_id, shard)
);
alter table pair_rollup
    alter owns set storage external, alter others set storage external, alter cells set storage external,
    alter coverage set storage external, alter months set storage main, alter starts set storage main;
call confine_to_case('pair_rollup');
comment on column pair_rollup.owns is 'Two int4 for each own number: its phone, and how many pairs it has';
comment on column pair_rollup.others is 'An int4 for each pair: its other phone';
comment on column pair_rollup.cells is
    'An int8 for each pair and month: 26 bits of pair index, 12 of months since January 1969, 25 of calls';
comment on column pair_rollup.starts is 'The byte at which each of `months` starts in `cells`, and then their end';

create table subject_rollup (
    case_id bigint not null,
    shard   smallint not null,
    own     int not null,
    owns    bytea not null,
    others  bytea not null,
    cells   bytea not null,
    primary key (case_id, own),
    foreign key (case_id, shard) references pair_rollup on delete cascade
);
alter table subject_rollup alter others set storage external, alter cells set storage external;
call confine_to_case('subject_rollup');

create table pair_leaders (
    case_id bigint primary key references cases on delete cascade,
    owns    bytea not null,
    others  bytea not null,
    cells   bytea not null,
    totals  int[] not null
);
alter table pair_leaders alter cells set storage external;
call confine_to_case('pair_leaders');
