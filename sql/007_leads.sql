-- Clues that an analyst kept. They belong to the case, so they outlive sessions.

create table lead (
    case_id   bigint not null references cases on delete cascade,
    id        bigint not null,
    pair      text not null,
    pair_hash text generated always as (md5(pair)) stored,
    kinds     text[] not null,
    status    text not null check (status in ('pursue', 'explained', 'dismissed')),
    clue      jsonb not null,
    basis     jsonb not null,
    create_at timestamptz not null default now(),
    update_at timestamptz not null default now(),
    primary key (case_id, id),
    unique (case_id, pair_hash)
);
call confine_to_case('lead');
comment on column lead.kinds is 'The signals that the analyst judged. Another kind on this pair is new';
comment on column lead.basis is 'The context of the analysis that raised the clue';

create table lead_entry (
    case_id   bigint not null,
    lead_id   bigint not null,
    no        bigint generated always as identity,
    status    text not null,
    title     text not null,
    note      text not null,
    author    text not null,
    create_at timestamptz not null default now(),
    primary key (case_id, lead_id, no),
    foreign key (case_id, lead_id) references lead on delete cascade
);
call confine_to_case('lead_entry', append_only => true);
