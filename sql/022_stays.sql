-- Hotel and travel records. records/stays.py declares them.

create table stay (
    case_id    bigint not null,
    started_at timestamptz not null,
    import_no  int not null,
    row_no     int not null,
    sheet      smallint not null,
    grain      smallint not null,
    own        int not null,
    other      int not null,
    ended_at   timestamptz,
    end_grain  smallint,
    city       text,
    origin     text,
    service    text,
    room       text,
    primary key (case_id, import_no, sheet, row_no),
    foreign key (case_id, import_no) references import_file (case_id, no) on delete cascade
);
create index idx_stay_pair on stay (case_id, own, other, started_at);
call confine_to_case('stay');
comment on column stay.own is 'A person.no: the guest as the file gave them, before any join';
comment on column stay.other is 'A place.no: the hotel, or where the journey went';

create table stay_repeat (
    like stay including defaults,
    primary key (case_id, import_no, sheet, row_no),
    foreign key (case_id, import_no) references import_file (case_id, no) on delete cascade
);
call confine_to_case('stay_repeat');

create view model_views.stays with (security_barrier) as
select '[P' || p.person_no::text || ']' as own, '[L' || nullif(other, 0)::text || ']' as other,
       case when grain < 2 then started_at at time zone timezone end as started_at,
       (started_at at time zone timezone)::date as day,
       case when end_grain < 2 then ended_at at time zone timezone end as ended_at,
       (ended_at at time zone timezone)::date as end_day
from stay s join person p on (p.case_id, p.no) = (s.case_id, s.own), (select timezone from model_gate.scope) as scope
where s.case_id = model_gate.scoped_case('stays');
insert into model_gate.view_group values ('stays', 'track');
