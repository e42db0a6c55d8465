-- Analysts put leads in the order in which the case report gives them.

alter table lead add column place integer;
comment on column lead.place is 'Null for a lead kept since they were last ordered. Those come last';
