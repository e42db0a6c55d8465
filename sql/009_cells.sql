-- Where records were made, packed as call_block packs the calls. analysis/meetings.py reads it.
-- A trigger fills it and the foreign key empties it, so it cannot differ from the rollup.

create table cell_block (
    case_id   bigint not null,
    shard     smallint not null,
    month     int not null,
    import_no int not null,
    visits    bytea not null,
    primary key (case_id, shard, month, import_no),
    foreign key (case_id, shard, month, import_no) references call_block on delete cascade
);
alter table cell_block alter visits set storage external;
call confine_to_case('cell_block');

create function pack_cells() returns trigger language plpgsql as $$
declare
    batch record;
begin
    for batch in
        select case_id, timezone, array_agg(distinct import_no) as imports
        from added join cases using (case_id) group by case_id, timezone
    loop
        insert into cell_block
        select batch.case_id, own % 16, (date_part('year', local) - 1970) * 12 + date_part('month', local) - 1,
               import_no,
               string_agg(int8send(hashtextextended(cell, 0)) || int8send(floor(date_part('epoch', local))::bigint)
                          || int4send(own) || int4send(other), '')
        from (
            select *, started_at at time zone batch.timezone as local from call_record
            where case_id = batch.case_id and import_no = any(batch.imports) and cell is not null offset 0
        ) as calls
        group by 2, 3, 4
        on conflict do nothing;
    end loop;
    return null;
end $$;

create trigger pack_cells after insert on call_block referencing new table as added
    for each statement execute function pack_cells();
