-- Text search without an extension. A table is searchable when it has `body` and this `search` column.
-- The column only narrows the rows that analysis/ranking.py then matches exactly, so it drops whatever may
-- break up a word or a number.

create function search_form(body text) returns text language sql immutable parallel safe
    return regexp_replace(lower(normalize(body, nfkc)), '[\s,.()/_·-]+', '', 'g');

alter table passage add search text collate "C" generated always as (search_form(body)) stored;
