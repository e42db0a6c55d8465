-- A lead is its own row, and reports and leads pin what they rested on.

alter table lead drop column pair_hash, drop column pair, add column message_id bigint, alter basis drop not null;
comment on column lead.kinds is 'The signals that the analyst judged. Another kind on the same people is new';
comment on column lead.basis is 'The context of the analysis that raised the clue. Null for an analyst''s own lead';
comment on column lead.message_id is 'The report that it was kept from, which may since have been deleted';

update lead l set message_id = (
    select m.id from agent_insight_message m, jsonb_array_elements(m.output_json -> 'clues') as kept
    where m.case_id = l.case_id and kept - 'lead' = l.clue - 'lead' order by m.create_at limit 1
);

-- The rest gives stored analyses the pins that insight/pins.py would have given them. They did not record identity, so
-- it is taken as it stands. A party that has been edited since gets an empty digest, and so reads as changed.
create temporary table old_party as
select case_id, '[N' || no || ']' as handle, person_no, name, tag from party
union all
select a.case_id, '[A' || a.no || ']', a.person_no, p.name, p.tag
from account a left join person p on p.case_id = a.case_id and p.no = a.person_no
union all
select case_id, '[P' || no || ']', no, name, tag from person;
create index on old_party (case_id, handle);
create index on old_party (case_id, person_no);
analyze old_party;

create temporary table old_edit as
select a.case_id, a.create_at, named[1] as handle
from audit_log a, regexp_matches((a.detail - 'owner')::text, '\[[PNA][0-9]+\]', 'g') as named
where a.action in ('party.change', 'party.join', 'party.part', 'party.map', 'party.unmap');

create function pg_temp.pins(its_case bigint, handles text[], context jsonb, since timestamptz, days jsonb)
    returns jsonb language sql as $$
    with pinned as (select * from old_party where case_id = its_case and handle = any(handles)),
    pairs as (
        select jsonb_build_array(a.handle, b.handle) as pair, a.person_no as one, b.person_no as other
        from pinned a join pinned b on a.handle < b.handle collate "C"
    )
    select jsonb_build_object(
        'identities', (
            select coalesce(jsonb_object_agg(handle, case
                when exists (
                    select from old_edit e
                    where e.case_id = its_case and e.create_at > since
                      and e.handle in (p.handle, '[P' || p.person_no || ']')
                ) or exists (
                    select from import_file f
                    where f.case_id = its_case and f.kind = 'people' and f.status = 'UNDONE'
                      and context -> 'imports' @> jsonb_build_array(jsonb_build_object('no', f.no))
                ) then ''
                else left(encode(sha256(convert_to(concat(name, '|', tag, '|', (
                    select string_agg(o.handle, '' order by o.handle collate "C") from old_party o
                    where o.case_id = its_case and o.person_no = p.person_no and o.handle <> p.handle
                      and left(o.handle, 2) <> '[P' and left(p.handle, 2) in (left(o.handle, 2), '[P')
                ), '|', (
                    select string_agg(mapping, ',' order by mapping collate "C")
                    from short_number s, concat_ws('>', own_no, short_no, full_no) as mapping
                    where s.case_id = its_case and p.handle in ('[N' || short_no || ']', '[N' || full_no || ']')
                )), 'UTF8')), 'hex'), 16)
            end), '{}') from pinned p
        ),
        'samePerson', (select coalesce(jsonb_agg(pair), '[]') from pairs where one = other),
        'related', (
            select coalesce(jsonb_agg(pair), '[]') from pairs
            where (one, other) in (
                select person_no, other_no from relation where case_id = its_case
                union all select other_no, person_no from relation where case_id = its_case
            )
        ),
        'thresholds', (select jsonb_object_agg(key, value -> 'value') from jsonb_each(context -> 'thresholds')),
        'dates', (
            select coalesce(jsonb_agg(day), '[]') from sensitive_date
            where case_id = its_case and (days is null or days @> to_jsonb(day))
        )
    )
$$;

create function pg_temp.numbers_in(words text) returns text[] language sql
    return array(select distinct named[1] from regexp_matches(words, '\[[NA][0-9]+\]', 'g') as named);

create function pg_temp.upgraded(its_case bigint, clue jsonb, context jsonb, since timestamptz)
    returns jsonb language sql as $$
    with sides as (
        select array(
            select case when token[1] ~ '^[0-9]' then '[N' else '[' end || token[1] || ']'
            from regexp_matches(clue ->> 'pair', '[^,>]+', 'g') as token
        ) as parties
    ), paying as (
        select array(
            select distinct '[A' || unnest(array[t.own, t.other]) || ']'
            from jsonb_path_query(clue, '$.sources[*] ? (@.fact like_regex "paidAmount$").source.rows[*]') as place
            join transfer t on (t.case_id, t.import_no, t.sheet, t.row_no)
                = (its_case, (place ->> 0)::int, (place ->> 1)::int, (place ->> 2)::int)
        ) as accounts
    ), counted as (
        -- A clue that was written after its import had been undone found no import that held its records.
        select coalesce(nullif(clue -> 'imports', '[]'), jsonb_agg(no order by no), '[]') as imports from import_file
        where case_id = its_case and status = 'UNDONE' and kind in ('calls', 'transfers')
          and context -> 'imports' @> jsonb_build_array(jsonb_build_object('no', no))
          and not (context -> 'supplied')::boolean
    )
    select clue || jsonb_build_object('parties', parties, 'imports', imports, 'pins', pg_temp.pins(
        its_case, parties || accounts || pg_temp.numbers_in(clue::text), context, since,
        jsonb_path_query_array(clue, '$.sources[*].source.dates[*]')
    ))
    from sides, paying, counted
$$;

update lead l
set clue = pg_temp.upgraded(l.case_id, l.clue, l.basis, made.since),
    basis = l.basis || jsonb_build_object('pins', pg_temp.pins(l.case_id, '{}', l.basis, made.since, '[]'))
from (
    select l.case_id, l.id, coalesce(s.create_at, l.create_at) as since from lead l
    left join agent_insight_message m on m.id = l.message_id left join agent_insight_session s on s.id = m.session_id
) as made
where (made.case_id, made.id) = (l.case_id, l.id);

update agent_insight_message m set output_json = jsonb_set(m.output_json, '{clues}', (
    select coalesce(jsonb_agg(pg_temp.upgraded(m.case_id, clue, s.context, s.create_at) order by place), '[]')
    from jsonb_array_elements(m.output_json -> 'clues') with ordinality as listed (clue, place)
))
from agent_insight_session s where s.id = m.session_id and m.output_json is not null;

update agent_insight_session s set context = context || jsonb_build_object('pins', pg_temp.pins(
    case_id,
    pg_temp.numbers_in((
        select string_agg(body::text, ' ') from agent_insight_fact f where (f.case_id, f.session_id) = (s.case_id, s.id)
    )),
    context, create_at, null
));

drop function pg_temp.upgraded, pg_temp.numbers_in, pg_temp.pins;
drop table old_party, old_edit;
