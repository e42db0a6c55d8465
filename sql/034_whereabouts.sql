-- What the rollup needs to tell the city that a subject was in. analysis/sightings.py reads it.

alter table call_block add sightings bytea, add cities text[];
alter table call_block alter sightings set storage external;
comment on column call_block.sightings is 'The records that say where and are no visit, or that name their own city';
comment on column call_block.cities is 'The cities that `sightings` gives by the start of their MD5';

update call_block b set sightings = packed.sightings
from (
    select case_id, import_no, own % 16 as shard,
           (date_part('year', local) - 1970) * 12 + date_part('month', local) - 1 as month,
           string_agg(int4send(own) || int4send(place) || int8send(date_part('epoch', local)::bigint)
                      || boolsend(true) || int8send(0), '') as sightings
    from call_record join cases using (case_id), lateral (select started_at at time zone timezone as local) clock
    where place > 0 and grain = 2 group by 1, 2, 3, 4
) packed
where (b.case_id, b.import_no, b.shard, b.month) = (packed.case_id, packed.import_no, packed.shard, packed.month);
