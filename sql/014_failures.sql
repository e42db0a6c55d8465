-- Imports that can be taken up again, and uploads that say when to give up on them.

alter table import_file
    add column begun       boolean not null default false,
    add column interrupted boolean not null default false,
    add column upload_due  timestamptz;
update import_file set begun = true where status <> 'WAITING' or sha256 is not null;
comment on column import_file.begun is 'Its file has arrived, so nothing more is expected of the upload';
comment on column import_file.interrupted is 'Failed through no fault of the file, so the next trigger runs it again';
comment on column import_file.upload_due is 'When the client asked for its upload to be taken as cut';
