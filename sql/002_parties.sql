-- People, phone numbers and accounts. `no` is the number in a handle such as [P12], [N40] or [A3].
-- These rows go only with their case, so a handle is never reused.

create table person (
    case_id bigint not null references cases on delete cascade,
    no      int not null,
    name    text,
    tag     text check (tag in ('family', 'colleague', 'service')),
    tagged_by text check (tagged_by in ('file', 'analyst')),
    primary key (case_id, no)
);
-- Not led by case_id, or stale statistics could make a foreign key's check scan the whole case through it.
create index idx_person_name on person (name, case_id);
call confine_to_case('person');

create table phone (
    case_id   bigint not null references cases on delete cascade,
    no        int not null check (no > 0),
    number    text collate "C" not null,
    person_no int,
    tag       text check (tag in ('family', 'colleague', 'service')),
    service   boolean not null default false,
    pinned    boolean not null default false,
    primary key (case_id, no),
    unique (case_id, number),
    foreign key (case_id, person_no) references person
);
create index idx_phone_person on phone (case_id, person_no);
call confine_to_case('phone');
comment on column phone.number is 'National digits within the case''s region, else E.164; short numbers and ids as written';
comment on column phone.pinned is 'An analyst chose person_no, so no import or undo changes it';
comment on column phone.service is 'The number has the shape of a hotline or gateway';

create table account (
    case_id   bigint not null references cases on delete cascade,
    no        int not null check (no > 0),
    number    text collate "C" not null,
    person_no int,
    pinned    boolean not null default false,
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
    head      text collate "C" generated always as (left(translate(folded, ' ·•・‧._''’-', ''), 2)) stored,
    primary key (case_id, person_no, folded),
    foreign key (case_id, person_no) references person
);
create index idx_known_name_head on known_name (case_id, head);
-- Where many names start alike, the planner would otherwise scan the table for each head that a text holds.
alter table known_name alter head set (n_distinct = 10000);
call confine_to_case('known_name');

-- Who said that a person, number or account has a name. imports/naming.py derives names and holders from these.
create table name_claim (
    case_id    bigint not null references cases on delete cascade,
    import_no  int,
    person_no  int not null,
    phone_no   int,
    account_no int,
    rank       smallint not null,
    name       text collate "C" not null,
    folded     text collate "C" not null,
    tag        text
);
create index idx_name_claim_import on name_claim (case_id, import_no);
call confine_to_case('name_claim');

create table short_number (
    case_id  bigint not null references cases on delete cascade,
    short_no int not null,
    own_no   int not null,
    full_no  int not null,
    primary key (case_id, short_no, own_no)
);
call confine_to_case('short_number');
comment on column short_number.own_no is 'The own number in whose records it holds, or 0 for all';

create view party with (security_invoker) as
select ph.case_id, ph.no, ph.number, ph.person_no, pe.name,
       coalesce(ph.tag, pe.tag, case when ph.service then 'service' end) as tag
from phone ph left join person pe on pe.case_id = ph.case_id and pe.no = ph.person_no;
