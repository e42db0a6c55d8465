-- Link charts that analysts have arranged and saved.

create table link_chart (
    case_id   bigint not null references cases on delete cascade,
    id        bigint not null,
    name      text not null,
    content   jsonb not null,
    version   int not null,
    author    text not null,
    update_at timestamptz not null default now(),
    primary key (case_id, id),
    unique (case_id, name)
);
call confine_to_case('link_chart');
comment on column link_chart.content is 'Filters, edits and positions, by handle. Figures are worked out when it is opened';
