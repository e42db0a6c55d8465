-- A model gets a case's free text only where its card allows that.

alter table model_card add column reads_text boolean not null default false;

alter table agent_insight_message
    add column saw_text boolean not null default false,
    add column saw_file_names boolean not null default false;
alter table agent_message
    add column saw_text boolean not null default false,
    add column saw_file_names boolean not null default false;
comment on column agent_insight_message.saw_text is
    'Its model had been given free text, so its transcript is kept from a model that may not read any';
comment on column agent_insight_message.saw_file_names is
    'Stored by 0.1.0 after a search of documents, so its transcript is kept from every model';

-- Until now every model was given text. An answer can quote what an earlier one in its session was given.
do $$
declare
    tables text[];
begin
    foreach tables slice 1 in array
        array[['agent_insight_session', 'agent_insight_message'], ['agent_chat_session', 'agent_message']]
    loop
        execute format($sql$
            update %2$I m set saw_text = true, saw_file_names = coalesce(m.seq >= first.with_files, false)
            from (
                select session_id, min(seq) as seq,
                       min(seq) filter (where tool_events @? '$[*].result.rows[*].cells.file') as with_files
                from %2$I
                where tool_events @? '$[*].result ? (@.total > 0).columns[*] ? (@.unit == "text")'
                group by session_id
            ) as first
            where m.session_id = first.session_id and m.seq >= first.seq and m.role = 'assistant';

            update %1$I s set turn = ('{"saw_text":true,' || substr(turn::text, 2))::json
            where turn::text like '%%"unit":"text"%%'
               or turn is not null and exists (select from %2$I where session_id = s.id and saw_text);
        $sql$, tables[1], tables[2]);
    end loop;
end $$;

-- A record may put a title or a remark first, as in "Dr. Susan Clarke", so a name is also found by its second part.
alter table known_name add column second_head text collate "C" generated always as (
    substring(folded from '(?:[ ./,)\]】-]+|同学|同事|朋友|司机|秘书|会计|经理|主任|律师|长)([^ ./,)\]】-]{2})')
) stored;
create index idx_known_name_second_head on known_name (case_id, second_head) where second_head is not null;
alter table known_name alter second_head set (n_distinct = 10000);
