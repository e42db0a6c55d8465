-- A record known only to the day (grain 2) stands at midnight, which must never be read as its time.

-- A sheet whose every time is midnight was a column of dates that a program padded.
create temporary table padded_calls on commit drop as
select case_id, import_no, sheet
from (
    select case_id, import_no, sheet, row_no, started_at from call_record
    union all select case_id, import_no, sheet, row_no, started_at from call_repeat
) records join cases using (case_id)
group by 1, 2, 3 having count(distinct row_no) > 1 and bool_and((started_at at time zone timezone)::time = '00:00');
update call_record set grain = 2 where (case_id, import_no, sheet) in (table padded_calls) and grain < 2;
update call_repeat set grain = 2 where (case_id, import_no, sheet) in (table padded_calls) and grain < 2;

create temporary table padded_transfers on commit drop as
select case_id, import_no, sheet
from (
    select case_id, import_no, sheet, booked_at from transfer
    union all select case_id, import_no, sheet, booked_at from transfer_repeat
) records join cases using (case_id)
group by 1, 2, 3 having count(*) > 1 and bool_and((booked_at at time zone timezone)::time = '00:00');
update transfer set grain = 2 where (case_id, import_no, sheet) in (table padded_transfers) and grain < 2;
update transfer_repeat set grain = 2 where (case_id, import_no, sheet) in (table padded_transfers) and grain < 2;

-- A packed call now says whether it has a date alone, in what was the zero high byte of its direction, and such a call
-- is no visit. So only the imports that hold one are packed again.
update call_block b set calls = packed.calls, visits = packed.visits
from (
    select case_id, import_no, own % 16 as shard,
           (date_part('year', local) - 1970) * 12 + date_part('month', local) - 1 as month,
           string_agg(sides || seconds || int4send(coalesce(duration, -1)) || boolsend(grain = 2)
                      || substring(int2send(direction) from 2) || boolsend(is_text), '') as calls,
           string_agg(int8send(hashtextextended(cell, 0)) || seconds || sides, '')
               filter (where cell is not null and grain < 2) as visits
    from call_record join cases using (case_id),
         lateral (select started_at at time zone timezone as local) clock,
         lateral (
             select int8send(own::bigint << 32 | other) as sides, int8send(date_part('epoch', local)::bigint) as seconds
         ) bytes
    where (case_id, import_no) in (select case_id, import_no from call_record where grain = 2)
    group by 1, 2, 3, 4
) packed
where (b.case_id, b.import_no, b.shard, b.month) = (packed.case_id, packed.import_no, packed.shard, packed.month);
comment on column call_block.visits is 'The records that name a cell and a time of day';

create or replace view model_views.calls with (security_barrier) as
select '[N' || own::text || ']' as own, '[N' || other::text || ']' as other,
       case when grain < 2 then started_at at time zone (select timezone from model_gate.scope) end as started_at,
       duration, case direction when 1 then 'out' when 2 then 'in' end as direction, is_text,
       (started_at at time zone (select timezone from model_gate.scope))::date as day
from call_record where case_id = model_gate.scoped_case();

create or replace view model_views.transfers with (security_barrier) as
select '[A' || own::text || ']' as own, '[A' || nullif(other, 0)::text || ']' as other,
       case when grain < 2 then booked_at at time zone (select timezone from model_gate.scope) end as booked_at, amount,
       (booked_at at time zone (select timezone from model_gate.scope))::date as day
from transfer where reversed_in is null and case_id = model_gate.scoped_case();
