-- Where a place is, and the city of a call. parties/places.py derives a place's columns from what files say of it.

alter table place add address text, add city text, add latitude float8, add longitude float8;
comment on column place.address is 'Derived from place_claim, as are city, latitude and longitude. Each may be null';
comment on column place.latitude is 'WGS-84 degrees. It and longitude are both null or both set';

create table place_claim (
    case_id   bigint not null,
    place     int not null,
    import_no int not null,
    listed    boolean not null,
    address   text,
    city      text,
    latitude  float8 check (latitude between -90 and 90),
    longitude float8 check (longitude between -180 and 180),
    check ((latitude is null) = (longitude is null)),
    primary key (case_id, place, import_no),
    foreign key (case_id, import_no) references import_file (case_id, no) on delete cascade
);
call confine_to_case('place_claim');
comment on table place_claim is 'What each standing import says of a place. Undo deletes its rows';
comment on column place_claim.listed is 'From a table of places, which outranks the columns of a call file';

alter table call_record add city text;
alter table call_repeat add city text;
comment on column call_record.city is 'Where the own number was, as its row says. Without it, the city is its place''s';
