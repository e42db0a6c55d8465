-- Files in this folder run after every migration, so a dump restored without privileges gets them back.
-- The application's role owns nothing and cannot truncate.
revoke all on all routines in schema public from public;
grant usage on schema public to :"app";
grant select, insert, update, delete on all tables in schema public to :"app";
grant execute on all functions in schema public to :"app";
