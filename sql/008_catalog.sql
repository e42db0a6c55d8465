-- The catalog: tools, and the agents assembled from them. Only the call log belongs to a case.

create table model_card (
    id                bigint primary key,
    name              text not null unique,
    base_url          text not null,
    key_name          text,
    model             text not null,
    "window"          int not null,
    max_output_tokens int not null,
    max_tokens_field  text not null,
    replay_reasoning  boolean not null,
    idle_seconds      float8 not null,
    enabled           boolean not null,
    is_default        boolean not null
);
create unique index uk_model_card_default on model_card (is_default) where is_default;
comment on column model_card.key_name is 'Where the key store has the key. Each new key gets a new name';

create table mcp_server (
    id              bigint primary key,
    code            text not null unique,
    description     text not null,
    url             text not null,
    key_name        text,
    timeout_seconds float8 not null,
    enabled         boolean not null,
    discovered_at   timestamptz not null default now()
);

create table agent_tool (
    code        text primary key check (code = btrim(code)),
    tool_group  text not null,
    description text,
    arguments   jsonb,
    enabled     boolean not null default true,
    sort        int not null default 0,
    server_id   bigint references mcp_server on delete cascade,
    definition  json,
    listed      json,
    accepted    boolean not null default true,
    check ((tool_group = 'mcp') = (server_id is not null))
);
comment on column agent_tool.description is 'An administrator''s wording. Null uses that of the code or the server';
comment on column agent_tool.arguments is 'An administrator''s wording of arguments, by name';
comment on column agent_tool.definition is 'The MCP definition that an administrator last accepted';
comment on column agent_tool.listed is 'The MCP definition that the server last gave. Null once it is gone';

create table agent_tool_pack (
    id          bigint primary key,
    owner_id    text,
    name        text not null,
    description text not null default '',
    unique nulls not distinct (owner_id, name)
);
comment on column agent_tool_pack.owner_id is 'Null for a built-in';

create table agent_tool_pack_item (
    pack_id bigint not null references agent_tool_pack on delete cascade,
    code    text not null references agent_tool on delete cascade,
    primary key (pack_id, code)
);

create table skill (
    id           bigint primary key,
    name         text not null unique,
    description  text not null,
    instructions text not null
);

create table skill_tool (
    skill_id bigint not null references skill on delete cascade,
    code     text not null references agent_tool on delete cascade,
    primary key (skill_id, code)
);

create table knowledge_base (
    id          bigint primary key,
    name        text not null unique,
    description text not null
);

create table knowledge_document (
    id        bigint primary key,
    base_id   bigint not null references knowledge_base on delete cascade,
    filename  text not null,
    sha256    text not null,
    passages  int not null,
    create_at timestamptz not null default now(),
    unique (base_id, sha256)
);

create table knowledge_passage (
    document_id bigint not null references knowledge_document on delete cascade,
    no          int not null,
    page        int,
    body        text not null,
    search      text collate "C" generated always as (search_form(body)) stored,
    primary key (document_id, no)
);

create table agent (
    id             bigint primary key,
    owner_id       text,
    code           text not null,
    name           text not null,
    description    text not null default '',
    system_prompt  text not null default '',
    reasoning_mode text not null default 'plan_execute' check (reasoning_mode in ('plan_execute', 'react')),
    model_card_id  bigint references model_card,
    model_code     text,
    token_budget   int,
    all_tools      boolean not null default false,
    tool_groups    text[] not null default '{}',
    start_groups   text[],
    unique nulls not distinct (owner_id, code)
);
comment on column agent.all_tools is 'Stored, so that losing a last pack never widens an agent';
comment on column agent.start_groups is 'The granted groups that a session starts with. Null is all of them';

create table agent_pack_bind (
    agent_id bigint not null references agent on delete cascade,
    pack_id  bigint not null references agent_tool_pack on delete cascade,
    primary key (agent_id, pack_id)
);

create table agent_tool_bind (
    agent_id bigint not null references agent on delete cascade,
    code     text not null references agent_tool on delete cascade,
    primary key (agent_id, code)
);

create table agent_mcp_bind (
    agent_id  bigint not null references agent on delete cascade,
    server_id bigint not null references mcp_server on delete cascade,
    primary key (agent_id, server_id)
);

create table agent_skill_bind (
    agent_id bigint not null references agent on delete cascade,
    skill_id bigint not null references skill on delete cascade,
    primary key (agent_id, skill_id)
);

create table agent_knowledge_bind (
    agent_id bigint not null references agent on delete cascade,
    base_id  bigint not null references knowledge_base on delete cascade,
    primary key (agent_id, base_id)
);

create table tool_policy (
    id        bigint primary key,
    agent_id  bigint references agent on delete cascade,
    tool      text not null,
    effect    text not null check (effect in ('ALLOW', 'APPROVAL', 'DENY')),
    create_at timestamptz not null default now()
);
create index idx_tool_policy_agent on tool_policy (agent_id);
comment on column tool_policy.agent_id is 'Null for a policy on every agent';

create table insight_persona (
    language text primary key check (language in ('zh', 'en')),
    body     text not null
);

create table tool_call_log (
    case_id    bigint not null references cases on delete cascade,
    id         bigint generated always as identity,
    user_id    text not null,
    agent_id   bigint,
    session_id bigint,
    code       text not null,
    input      text not null,
    outcome    text not null,
    result     text not null,
    millis     int not null,
    create_at  timestamptz not null default now(),
    primary key (case_id, id)
);
call confine_to_case('tool_call_log', append_only => true);

-- Counts across cases, of registered codes only: a made-up code is text that came out of a case.
create function tool_call_totals() returns table (code text, outcome text, calls bigint, millis bigint)
    language sql stable security definer set search_path = pg_catalog, public, pg_temp as $$
    select code, outcome, count(*), sum(millis) from tool_call_log join agent_tool using (code) group by code, outcome
$$;

insert into agent_tool_pack (id, name) values
    (1, '通话分析'), (2, '资金分析'), (3, '轨迹分析'), (4, '关系图谱'), (5, '人员信息'), (6, '案卷检索');
insert into agent (id, code, name, reasoning_mode, start_groups) values
    (1, 'default', '数刃', 'plan_execute', null), (2, 'call-continuous-insight', '持续联系研判', 'react', '{call}');
insert into agent_pack_bind select agent.id, pack.id from agent, agent_tool_pack pack;
