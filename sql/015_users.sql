-- The people who have signed in, as their issuer last named them. It belongs to no case.

create table app_user (
    user_id  text primary key,
    name     text,
    username text
);

-- Most issuers let people edit their own name, so one that two people share is never shown alone.
create view named_user as
select user_id, username,
       case when count(*) over (partition by lower(plain)) = 1 then plain
            else format('%s (%s)', plain, coalesce(nullif(username, plain), user_id)) end as name
from app_user, coalesce(name, username, user_id) as plain;

-- Whoever has done something has signed in. Their names arrive with their next request.
insert into app_user (user_id)
select created_by from cases
union select user_id from audit_log where action <> 'session.expire' and user_id <> ''
union select owner_id from agent where owner_id is not null
union select owner_id from agent_tool_pack where owner_id is not null;
