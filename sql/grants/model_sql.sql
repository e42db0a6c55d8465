-- The login for model SQL can call two functions. The reader, which cannot log in, can read the views.
-- Only a member of a role may hand it a function, and only in a schema where the role may create one.
set local client_min_messages = warning;
grant :"reader" to current_user;
grant usage, create on schema model_gate to :"reader";
alter function model_gate.run(text, int, int) owner to :"reader";
revoke all on schema model_gate from :"reader";

revoke all on all routines in schema model_gate from public;
grant usage on schema model_gate to :"sql", :"app";
grant execute on function model_gate.enter(bigint, text[]), model_gate.run(text, int, int) to :"sql";
grant execute on function model_gate.views_of(text[]) to :"app";
grant usage on schema public, model_views to :"reader";
grant select on all tables in schema model_views to :"reader";
grant execute on function model_gate.scoped_case(text) to :"reader";
