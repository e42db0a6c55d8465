-- An answer cites its figures, and a model's history holds a report as it was shown.

alter table agent_insight_message add column citations jsonb not null default '[]', add column history json;
alter table agent_message add column citations jsonb not null default '[]', add column history json;
comment on column agent_insight_message.history is
    'What later turns are given in place of its transcript: its tool calls, then the report as shown, in handles';

-- Earlier reports were kept only with names. The facts that each clue cites still tell a model their order.
update agent_insight_message m set history = (
    select json_agg(message order by place) from (
        select message, place from json_array_elements(m.transcript) with ordinality as said (message, place)
        where message::text like '%"tool_calls"%' or message::text like '%"tool_call_id"%'
        union all
        select json_build_object('role', 'assistant', 'content', E'```insight\n' || json_build_object('clues', (
            select coalesce(json_agg(json_build_object(
                'id', clue -> 'id', 'level', clue -> 'level',
                'evidence', jsonb_path_query_array(clue, '$.sources[*].fact')
            ) order by place), '[]')
            from jsonb_array_elements(m.output_json -> 'clues') with ordinality as shown (clue, place)
        )) || E'\n```'), null
    ) as kept
)
where output_json is not null;
