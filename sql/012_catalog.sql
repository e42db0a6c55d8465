-- The catalog: tools, packs of tools, and the agents assembled from them. It belongs to no case.

create table agent_tool (
    code        text primary key check (code = btrim(code)),
    tool_group  text not null,
    description text,
    enabled     boolean not null default true,
    sort        int not null default 0
);
comment on column agent_tool.description is 'An administrator''s wording. Null uses the code''s';

create table agent_tool_pack (
    id       bigint primary key,
    owner_id text,
    name     text not null,
    unique nulls not distinct (owner_id, name)
);
comment on column agent_tool_pack.owner_id is 'Null for a built-in';

create table agent_tool_pack_item (
    pack_id bigint not null references agent_tool_pack on delete cascade,
    code    text not null references agent_tool on delete cascade,
    primary key (pack_id, code)
);

create table agent (
    id           bigint primary key,
    owner_id     text,
    code         text not null,
    name         text not null,
    all_tools    boolean not null default false,
    tool_groups  text[] not null default '{}',
    start_groups text[],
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

insert into agent_tool_pack values
    (1, null, '通话分析'), (2, null, '资金分析'), (3, null, '轨迹分析'),
    (4, null, '关系图谱'), (5, null, '人员信息'), (6, null, '案卷检索');
insert into agent (id, code, name, start_groups) values
    (1, 'default', '数刃', null), (2, 'call-continuous-insight', '持续联系研判', '{call}');
insert into agent_pack_bind select agent.id, pack.id from agent, agent_tool_pack pack;
