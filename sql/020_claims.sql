-- Identity as claims. Files and analysts claim things about parties, and parties/people.py derives the rest.
-- Handsets and places become parties, and every party table gets one shape.

create table decision (
    case_id    bigint not null references cases on delete cascade,
    no         int not null,
    action     text not null,
    names      jsonb not null default '{}',
    taken_back boolean not null default false,
    created_by text not null,
    create_at  timestamptz not null default now(),
    primary key (case_id, no)
);
call confine_to_case('decision');
comment on table decision is 'One edit of parties by an analyst. Taking it back deletes its claims';
comment on column decision.names is 'By handle, what its parties were called just before';

create table claim (
    case_id     bigint not null references cases on delete cascade,
    no          bigint generated always as identity,
    import_no   int,
    decision_no int,
    kind        text not null,
    party       text collate "C" not null,
    other       text collate "C",
    value       text collate "C",
    check ((import_no is null) <> (decision_no is null))
);
create index idx_claim_party on claim (party, case_id);
create index idx_claim_linking on claim (case_id) where kind <> 'named';
create index idx_claim_other on claim (other, case_id) where other is not null;
create index idx_claim_decided on claim (case_id) where decision_no is not null;
call confine_to_case('claim');
comment on column claim.party is 'A handle, as is `other`. parties/claims.py says what each kind means';

create table import_party (
    case_id   bigint not null,
    import_no int not null,
    letter    text not null,
    nos       int[] not null,
    primary key (case_id, import_no, letter),
    foreign key (case_id, import_no) references import_file (case_id, no) on delete cascade
);
call confine_to_case('import_party');
comment on table import_party is 'The parties that each standing import mentions';

drop view party;
alter table person
    add number text collate "C" not null default '', add qualifier text collate "C",
    add person_no int, add service boolean not null default false, add mentioned boolean not null default false,
    add standing boolean not null default false, add organisation boolean not null default false;
alter table phone add qualifier text collate "C" not null default '', add mentioned boolean not null default false,
    drop constraint phone_case_id_number_key, add unique (case_id, number, qualifier);
alter table account add qualifier text collate "C" not null default '', add mentioned boolean not null default false,
    add service boolean not null default false, add tag text check (tag in ('family', 'colleague', 'service')),
    drop constraint account_case_id_number_key, add unique (case_id, number, qualifier);
comment on column phone.qualifier is 'What tells apart parties whose number is masked or missing';
comment on column phone.mentioned is 'A standing import names it. The row stays without one, so its handle is never reused';
comment on column phone.tag is 'Derived: its own tag, else its person''s, else that of its shape';
comment on column person.person_no is 'Derived: the person that this one has become by joins, or itself';
comment on column person.standing is 'Derived: it is its own person_no, and a file or an analyst still speaks of it';

create table handset (
    case_id   bigint not null references cases on delete cascade,
    no        int not null check (no > 0),
    number    text collate "C" not null,
    qualifier text collate "C" not null default '',
    person_no int,
    tag       text,
    service   boolean not null default false,
    mentioned boolean not null default false,
    primary key (case_id, no),
    unique (case_id, number, qualifier)
);
create index idx_handset_person on handset (case_id, person_no) where person_no is not null;
create table place (like handset including all);
alter table place add foreign key (case_id) references cases on delete cascade;
call confine_to_case('handset');
call confine_to_case('place');

alter table known_name add current boolean not null default false;
comment on column known_name.current is 'A standing claim gives this name. The others are kept only to be hidden';

-- What 0.1.0 stored, as claims that derive the same people.

update person set person_no = no, qualifier = 'kept:' || no, standing = name is not null;
update person p set qualifier = own.qualifier from (
    select distinct on (case_id, qualifier) * from (
        select case_id, person_no,
               coalesce('[N' || phone_no || ']', '[A' || account_no || ']', 'named:' || folded) as qualifier
        from name_claim where rank = 0
    ) named order by case_id, qualifier, person_no
) own where (p.case_id, p.no) = (own.case_id, own.person_no);
alter table person alter qualifier set not null, alter person_no set not null, add unique (case_id, number, qualifier);
create index idx_person_joined on person (case_id, person_no) where person_no <> no;

insert into claim (case_id, import_no, kind, party, other, value)
select case_id, import_no, kind, party, other, value from (
    select case_id, import_no, person_no, 0 as step, 'named' as kind,
           coalesce('[N' || phone_no || ']', '[A' || account_no || ']', '[P' || person_no || ']') as party,
           null as other, name as value
    from name_claim where rank = 0
    union
    select case_id, import_no, person_no, 1, 'listed', '[P' || person_no || ']', null, name from name_claim where rank = 1
    union
    select case_id, import_no, person_no, 2, 'holds', coalesce('[N' || phone_no || ']', '[A' || account_no || ']'),
           '[P' || person_no || ']', null
    from name_claim where rank = 1 and coalesce(phone_no, account_no) is not null
    union
    select case_id, import_no, person_no, 3, 'tagged', '[P' || person_no || ']', null, tag
    from name_claim where rank = 1 and tag is not null
    union
    select case_id, import_no, person_no, 4, 'related', '[P' || person_no || ']', '[P' || other_no || ']', label
    from relation
) said order by case_id, import_no, person_no, step, party;

create temporary table decided on commit drop as
select *, dense_rank() over (partition by case_id order by step, about) as decision_no from (
    select case_id, 0 as step, 'join' as action, '[P' || person_no || ']' as about, 'holds' as kind, handle as party,
           '[P' || person_no || ']' as other, absorbed as value
    from (
        select case_id, '[N' || no || ']' as handle, person_no from phone where pinned
        union all select case_id, '[A' || no || ']', person_no from account where pinned
    ) pinned left join (
        select case_id, coalesce('[N' || phone_no || ']', '[A' || account_no || ']') as handle, min(folded) as absorbed
        from name_claim where rank = -1 group by 1, 2
    ) former using (case_id, handle)
    -- Naming or tagging a person pinned their one number too, which joined nothing.
    where person_no is not null and (
        not exists (select from person p where (p.case_id, p.no, p.qualifier) = (pinned.case_id, pinned.person_no, handle))
        or exists (select from claim c where (c.case_id, c.kind, c.party) = (pinned.case_id, 'holds', handle))
    )
    union all
    select case_id, 1, 'name', '[P' || person_no || ']', 'typed', '[P' || person_no || ']', null, name
    from name_claim where rank = 2
    union all
    -- An undo left this person nothing but the name that an analyst had typed.
    select case_id, 1, 'name', '[P' || person_no || ']', 'added', '[P' || person_no || ']', null, 'yes'
    from name_claim where rank = 2 and (case_id, person_no) not in (
        select case_id, person_no from name_claim where rank in (0, 1)
        union all select case_id, person_no from phone where person_no is not null
        union all select case_id, person_no from account where person_no is not null
    )
    union all
    select case_id, 2, 'tag', '[P' || no || ']', 'tagged', '[P' || no || ']', null, coalesce(tag, 'none')
    from person where tagged_by = 'analyst'
    union all
    select case_id, 2, 'tag', '[N' || no || ']', 'tagged', '[N' || no || ']', null, tag from phone where tag is not null
) said;
insert into decision (case_id, no, action, created_by) select distinct case_id, decision_no, action, '' from decided;
insert into claim (case_id, decision_no, kind, party, other, value)
select case_id, decision_no, kind, party, other, value from decided order by case_id, decision_no, party;

update known_name k set current = true
from (
    select distinct c.case_id, coalesce(p.person_no, a.person_no, c.person_no) as holder, c.folded from name_claim c
    left join phone p on (p.case_id, p.no) = (c.case_id, c.phone_no)
    left join account a on (a.case_id, a.no) = (c.case_id, c.account_no)
    where c.rank >= 0
) held where (k.case_id, k.person_no, k.folded) = (held.case_id, held.holder, held.folded);

update phone ph set tag = coalesce(
    tag, (select tag from person where (case_id, no) = (ph.case_id, ph.person_no)), case when service then 'service' end
) where tag is null and (service or (case_id, person_no) in (select case_id, no from person where tag is not null));
update account a set tag = p.tag from person p where (p.case_id, p.no) = (a.case_id, a.person_no) and p.tag is not null;

-- The masked account of a statement is told apart by its holder's name, as a new import of it would be.
update account a set qualifier = own.folded from (
    select case_id, account_no, min(folded) as folded from name_claim
    where rank = 0 and (case_id, account_no) in (select case_id, own from transfer)
    group by 1, 2 having count(distinct folded) = 1
) own where (a.case_id, a.no) = (own.case_id, own.account_no) and strpos(a.number, '*') > 0;

create temporary table sighted on commit drop as
select distinct case_id, import_no, cell,
       case when device ~ '^[0-9]{14,16}$' then left(device, 14) else device end as device, device as written
from (
    select case_id, import_no, cell, device from call_record union all
    select case_id, import_no, cell, device from call_repeat
) calls where cell is not null or device is not null;
insert into place (case_id, no, number)
select case_id, row_number() over (partition by case_id order by min(import_no), cell), cell
from sighted where cell is not null group by case_id, cell;
insert into handset (case_id, no, number)
select case_id, row_number() over (partition by case_id order by min(import_no), device), device
from sighted where device is not null group by case_id, device;

alter table call_record add place int not null default 0, add handset int not null default 0;
alter table call_repeat add place int not null default 0, add handset int not null default 0;
create temporary table placed on commit drop as
select distinct s.case_id, coalesce(cell, '') as cell, coalesce(written, '') as device,
       coalesce(p.no, 0) as place, coalesce(h.no, 0) as handset
from sighted s left join place p on (p.case_id, p.number) = (s.case_id, s.cell)
left join handset h on (h.case_id, h.number) = (s.case_id, s.device);
analyze placed;
update call_record r set place = p.place, handset = p.handset from placed p
where (r.case_id, coalesce(r.cell, ''), coalesce(r.device, '')) = (p.case_id, p.cell, p.device);
update call_repeat r set place = p.place, handset = p.handset from placed p
where (r.case_id, coalesce(r.cell, ''), coalesce(r.device, '')) = (p.case_id, p.cell, p.device);
alter table call_record drop cell, drop device;
alter table call_repeat drop cell, drop device;
comment on column call_record.place is 'A place.no, or 0. Likewise `handset`';

-- A visit names its place by number, where it had a hash of the cell.
update call_block b set visits = packed.visits
from (
    select case_id, import_no, own % 16 as shard,
           (date_part('year', local) - 1970) * 12 + date_part('month', local) - 1 as month,
           string_agg(int8send(place) || int8send(date_part('epoch', local)::bigint)
                      || int8send(own::bigint << 32 | other), '') as visits
    from call_record join cases using (case_id), lateral (select started_at at time zone timezone as local) clock
    where place > 0 and grain < 2 group by 1, 2, 3, 4
) packed
where (b.case_id, b.import_no, b.shard, b.month) = (packed.case_id, packed.import_no, packed.shard, packed.month);

insert into import_party (case_id, import_no, letter, nos)
select case_id, import_no, letter, array_agg(distinct no) from (
    select case_id, import_no, unnest('{N,N,H,L}'::text[]) as letter, unnest(array[own, other, handset, place]) as no
    from (
        select case_id, import_no, own, coalesce(dialled, other) as other, handset, place from call_record union
        select case_id, import_no, own, coalesce(dialled, other), handset, place from call_repeat
    ) calls
    union all
    select case_id, import_no, 'A', unnest(array[own, other])
    from (select case_id, import_no, own, other from transfer union select case_id, import_no, own, other from transfer_repeat) transfers
    union all
    select case_id, import_no, substr(handle, 2, 1), btrim(handle, '[]PNA')::int
    from claim, unnest(array[party, other]) as handle
    where import_no is not null and handle is not null
) mentions where no > 0 group by 1, 2, 3;
create temporary table mentions on commit drop as
select distinct case_id, letter, unnest(nos) as no from import_party
union select case_id, 'N', full_no from short_number;
analyze mentions;
update person set mentioned = true where (case_id, no) in (select case_id, no from mentions where letter = 'P');
update phone set mentioned = true where (case_id, no) in (select case_id, no from mentions where letter = 'N');
update account set mentioned = true where (case_id, no) in (select case_id, no from mentions where letter = 'A');
update handset set mentioned = true;
update place set mentioned = true;
update person p set standing = true where name is null and (case_id, no) in (
    select case_id, person_no from phone where mentioned union all select case_id, person_no from account where mentioned
);

drop table name_claim;
alter table person drop tagged_by;
alter table phone drop pinned;
alter table account drop pinned;

delete from relation r using relation earlier
where (r.case_id, r.person_no, r.other_no, r.label) = (earlier.case_id, earlier.person_no, earlier.other_no, earlier.label)
  and earlier.import_no < r.import_no;
alter table relation drop import_no,
    add primary key (case_id, person_no, other_no, label), add foreign key (case_id) references cases on delete cascade;
comment on table relation is 'Derived from claims, between people as they stand';

create view party with (security_invoker) as
select ph.case_id, ph.no, ph.number, ph.person_no, pe.name, ph.tag
from phone ph left join person pe on pe.case_id = ph.case_id and pe.no = ph.person_no;

create or replace view model_views.phones with (security_barrier) as
select '[N' || no::text || ']' as phone, '[P' || person_no::text || ']' as person, tag
from phone where mentioned and case_id = model_gate.scoped_case('phones');

create or replace view model_views.accounts with (security_barrier) as
select '[A' || no::text || ']' as account, '[P' || person_no::text || ']' as person
from account where mentioned and case_id = model_gate.scoped_case('accounts');

create or replace view model_views.people with (security_barrier) as
select '[P' || no::text || ']' as person, name is not null as named, tag, organisation
from person where standing and case_id = model_gate.scoped_case('people');

-- Kinds of record are declared in code, so that a new one changes no other table.
alter table import_file drop constraint import_file_kind_check;

create or replace function analyse_records() returns void
    language plpgsql security definer set search_path = pg_catalog, public, pg_temp as $$
begin
    analyze (skip_locked) phone (case_id, no, person_no, tag, mentioned), account (case_id, no, person_no, mentioned),
        person (case_id, no, person_no, tag, standing), handset (case_id, no), place (case_id, no),
        known_name (case_id, head), claim (case_id, import_no, kind),
        call_record (case_id, import_no, own), transfer (case_id, import_no, own, other);
end $$;
