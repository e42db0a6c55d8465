-- Dated happenings of a case, such as tenders. Marked dates become events.

create table event (
    case_id     bigint not null references cases on delete cascade,
    id          bigint not null,
    day         date not null,
    label       text not null,
    days_before smallint not null check (days_before >= 0),
    days_after  smallint not null check (days_after >= 0),
    by_hand     boolean not null,
    primary key (case_id, id),
    unique (case_id, day, label)
);
call confine_to_case('event');
comment on column event.by_hand is 'Added or edited by an analyst, so that no import changes it and no undo removes it';

create table event_claim (
    case_id     bigint not null,
    import_no   int not null,
    sheet       smallint not null,
    row_no      int not null,
    event       bigint not null,
    day         date not null,
    label       text not null,
    days_before smallint,
    days_after  smallint,
    primary key (case_id, import_no, sheet, row_no),
    foreign key (case_id, event) references event on delete cascade,
    foreign key (case_id, import_no) references import_file (case_id, no) on delete cascade
);
create index idx_event_claim_event on event_claim (case_id, event);
call confine_to_case('event_claim');
comment on table event_claim is 'What each standing import says of an event. Undo deletes its rows';

insert into event
select case_id, (1::bigint << 62) + row_number() over (order by case_id, day), day, label, 7, 3, true
from sensitive_date;
drop table sensitive_date;
