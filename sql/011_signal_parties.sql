-- A stored signal had two lists of phones. It now has parties in roles. `json` keeps the order of a row's cells.
update agent_insight_fact set body = (
    select json_object_agg(key, case when key <> 'signal' then value else (
        select json_object_agg(key, value) from (
            select key, value from json_each(body -> 'signal') where key not in ('owns', 'others')
            union all
            select 'parties', json_agg(
                json_build_object('handle', '[N' || phone_no || ']', 'side', side, 'role', case body #>> '{signal,kind}'
                    when 'number_swap' then case side when 'own' then 'old' else 'new' end
                    when 'money_link' then case side when 'own' then 'payee' else 'payer' end
                    when 'co_location' then case side when 'own' then 'subject' else 'companion' end
                    else case side when 'own' then 'subject' else 'contact' end end)
                order by side desc, phone_no::int
            )
            from (values ('own', 'owns'), ('other', 'others')) sides (side, list),
                 json_array_elements_text(body -> 'signal' -> list) as phone_no
        ) fields
    ) end)
    from json_each(body)
)
where body #> '{signal,owns}' is not null;
