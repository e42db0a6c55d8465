-- Sessions with an agent. Insight and chat have tables of their own, with one shape.

create table agent_insight_session (
    id              bigint primary key,
    case_id         bigint not null,
    biz_type        varchar(32) not null default 'CALL_CONTINUOUS',
    scope           varchar(16) not null default 'BATCH' check (scope in ('BATCH', 'PAIR')),
    agent_row_id    bigint,
    model_id        bigint not null default 0,
    model_name      text,
    title           varchar(128),
    language        text not null,
    context         jsonb not null,
    context_hash    varchar(64) not null,
    sys_prompt      text not null,
    guests          jsonb not null default '[]',
    equipped        text[],
    plans           boolean not null default false,
    message_count   int not null default 0,
    last_seq        bigint not null default 0,
    last_row        int not null default 0,
    total_tokens    bigint not null default 0,
    last_message_at timestamptz not null default now(),
    pinned          boolean not null default false,
    status          varchar(16) not null default 'ACTIVE' check (status in ('ACTIVE', 'STREAMING', 'ARCHIVED')),
    lease_token     bigint not null default 0,
    lease_until     timestamptz,
    cancelled       boolean not null default false,
    turn            json,
    partial         text not null default '',
    partial_raw     text not null default '',
    approval        jsonb,
    approval_until  timestamptz,
    created_by      text not null,
    create_at       timestamptz not null default now(),
    update_at       timestamptz not null default now(),
    unique (case_id, id),
    check ((status = 'STREAMING') = (lease_until is not null))
);
comment on table agent_insight_session is 'One analysis of a case''s continuous contacts';
comment on column agent_insight_session.model_id is 'The model card, or 0 for the default endpoint';
comment on column agent_insight_session.model_name is 'Null until a model is configured';
comment on column agent_insight_session.context is 'The filters, imports and thresholds that the analysis pinned';
comment on column agent_insight_session.sys_prompt is 'Built once. No route returns it';
comment on column agent_insight_session.guests is 'Parties of supplied rows that the case does not know';
comment on column agent_insight_session.last_seq is 'The last seq given to a message';
comment on column agent_insight_session.last_row is 'The last id given to a row of a tool result';
comment on column agent_insight_session.lease_token is 'Rises with each run. Every write of a run checks it';
comment on column agent_insight_session.turn is 'The rounds and tool results of the run in progress or paused';
comment on column agent_insight_session.plans is 'Whether the frozen prompt asks for plans';
comment on column agent_insight_session.approval is 'The last call that waited for an analyst';
comment on column agent_insight_session.approval_until is 'When it expires. Null once a run has taken it up';
comment on column agent_insight_session.partial_raw is 'The round in progress as the model wrote it, with handles';

create table agent_insight_message (
    id                  bigint primary key,
    session_id          bigint not null,
    case_id             bigint not null,
    seq                 bigint not null,
    role                varchar(16) not null check (role in ('user', 'assistant', 'system')),
    content             text,
    content_type        varchar(16) not null default 'text' check (content_type in ('text', 'insight')),
    message_type        varchar(16) not null default 'chat' check (message_type in ('chat', 'first_round', 'followup')),
    metadata            jsonb,
    tool_events         jsonb,
    output_json         jsonb,
    clue_levels         jsonb generated always as (jsonb_path_query_array(output_json, '$.clues[*].level')) stored,
    transcript          json not null,
    transcript_size     int not null,
    token_count         int not null default 0,
    reply_to_message_id bigint,
    starred             boolean not null default false,
    illustrated         boolean not null default false,
    status              varchar(24) not null default 'DONE'
                        check (status in ('DONE', 'INTERRUPTED', 'AWAITING_APPROVAL')),
    create_at           timestamptz not null default now()
);
comment on column agent_insight_message.seq is 'The order within a session. Ids are random and times can tie';
comment on column agent_insight_message.illustrated is 'It has a plan or a drawing, so a page should read its trace';
comment on column agent_insight_message.output_json is 'The checked report';
comment on column agent_insight_message.transcript is 'This message as the model saw or wrote it, with handles';

create table agent_insight_fact (
    case_id    bigint not null,
    session_id bigint not null,
    no         bigint generated always as identity,
    body       json not null,
    primary key (case_id, session_id, no)
);
comment on table agent_insight_fact is 'The tables that a session has shown to its model';

create table agent_chat_session (like agent_insight_session including all excluding comments);
create table agent_message (like agent_insight_message including all excluding comments);
create table agent_chat_fact (like agent_insight_fact including all excluding comments);
alter table agent_chat_session alter biz_type set default 'CHAT';

alter table agent_insight_session add foreign key (case_id) references cases on delete cascade;
alter table agent_insight_message
    add constraint uk_aim_session_seq unique (session_id, seq),
    add constraint fk_aim_session foreign key (case_id, session_id)
        references agent_insight_session (case_id, id) on delete cascade;
alter table agent_insight_fact
    add foreign key (case_id, session_id) references agent_insight_session (case_id, id) on delete cascade;
create index idx_ais_case_list on agent_insight_session (case_id, biz_type, last_message_at desc);
create index idx_ais_ctx_hash on agent_insight_session (case_id, context_hash);
create index idx_aim_output on agent_insight_message (case_id, create_at desc) where output_json is not null;

alter table agent_chat_session add foreign key (case_id) references cases on delete cascade;
alter table agent_message
    add constraint uk_am_session_seq unique (session_id, seq),
    add constraint fk_am_session foreign key (case_id, session_id)
        references agent_chat_session (case_id, id) on delete cascade;
alter table agent_chat_fact
    add foreign key (case_id, session_id) references agent_chat_session (case_id, id) on delete cascade;
create index idx_acs_case_list on agent_chat_session (case_id, biz_type, last_message_at desc);

call confine_to_case('agent_insight_session');
call confine_to_case('agent_insight_message');
call confine_to_case('agent_insight_fact');
call confine_to_case('agent_chat_session');
call confine_to_case('agent_message');
call confine_to_case('agent_chat_fact');

-- Cleanup has no case. This gives it ids alone, and it then works inside each case's scope.
create function sessions_due(idle_days int)
    returns table (chat boolean, case_id bigint, id bigint, expired boolean)
    language sql stable security definer set search_path = pg_catalog, public, pg_temp as $$
    select chat, case_id, id, lease_until is not null
    from (
        select false as chat, case_id, id, pinned, lease_until, last_message_at from agent_insight_session
        union all
        select true, case_id, id, pinned, lease_until, last_message_at from agent_chat_session
    ) as sessions
    where lease_until < now()
       or (lease_until is null and idle_days > 0 and not pinned
           and now() - last_message_at > make_interval(days => idle_days))
$$;
