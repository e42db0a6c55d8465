-- A run reads its tools' definitions with their switches, so that its first token waits for no analysis to be imported.
alter table agent_tool add declared text;
comment on column agent_tool.declared is 'JSON: the code''s description and input schema by language. Null once the code no longer has the tool';
