alter table model_card add column extra_body jsonb not null default '{}';

create table model_dialect (
    endpoint text primary key,
    dialect  jsonb not null
);
comment on table model_dialect is 'How each model has turned out to want its requests, so that no process asks twice';
comment on column model_dialect.endpoint is 'A digest of the URL and the model''s name, since a URL may hold a secret';
