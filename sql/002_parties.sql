-- People, phone numbers and accounts. `no` is the number in a handle such as [P12], [N40] or [A3].
-- These rows go only with their case, so a handle is never reused.

create table person (
    case_id bigint not null references cases on delete cascade,
    no      int not null,
    name    text,
    tag     text check (tag in ('family', 'colleague', 'service')),
    primary key (case_id, no)
);
create index idx_person_name on person (case_id, name);
call confine_to_case('person');

create table phone (
    case_id   bigint not null references cases on delete cascade,
    no        int not null check (no > 0),
    number    text collate "C" not null,
    person_no int,
    tag       text check (tag in ('family', 'colleague', 'service')),
    service   boolean not null default false,
    primary key (case_id, no),
    unique (case_id, number),
    foreign key (case_id, person_no) references person
);
create index idx_phone_person on phone (case_id, person_no);
call confine_to_case('phone');
comment on column phone.number is 'National digits within the case''s region, else E.164; short numbers and ids as written';
comment on column phone.service is 'The number has the shape of a hotline or gateway';

create table account (
    case_id   bigint not null references cases on delete cascade,
    no        int not null check (no > 0),
    number    text collate "C" not null,
    person_no int,
    primary key (case_id, no),
    unique (case_id, number),
    foreign key (case_id, person_no) references person
);
create index idx_account_person on account (case_id, person_no);
call confine_to_case('account');

-- Every spelling that the case has ever had for a person, so that none reaches a model.
create table known_name (
    case_id   bigint not null references cases on delete cascade,
    person_no int not null,
    folded    text collate "C" not null,
    head      text collate "C" generated always as (left(folded, 2)) stored,
    primary key (case_id, person_no, folded),
    foreign key (case_id, person_no) references person
);
create index idx_known_name_head on known_name (case_id, head);
call confine_to_case('known_name');

create view party with (security_invoker) as
select ph.case_id, ph.no, ph.number, ph.person_no, pe.name,
       coalesce(ph.tag, pe.tag, case when ph.service then 'service' end) as tag
from phone ph left join person pe on pe.case_id = ph.case_id and pe.no = ph.person_no;
