-- An archive, or a workbook whose sheets are of several kinds, is imported as parts. Each part is an import.

alter table import_file
    alter kind drop not null,
    drop constraint import_file_status_check,
    add constraint import_file_status_check
        check (status in ('WAITING', 'RUNNING', 'PREVIEW', 'DONE', 'FAILED', 'UNDONE', 'OPENED')),
    add column part_of      bigint[] not null default '{}',
    add column position     int[] not null default '{}',
    add column size         bigint not null default 0,
    add column only_sheets  text[],
    add column inherited    boolean not null default false,
    add column replaces     bigint,
    add column title_rows   jsonb;
comment on column import_file.kind is 'Null until it is recognised';
comment on column import_file.status is 'OPENED: its parts have all ended, and its receipt follows theirs';
comment on column import_file.part_of is 'The imports that hold it, the outermost first';
comment on column import_file.position is 'Its place among the parts of each of those';
comment on column import_file.size is 'The bytes of a part, which count towards the limit of the outermost archive';
comment on column import_file.only_sheets is 'The sheets of its workbook that a part reads';
comment on column import_file.inherited is 'Its options were given for many files, and apply only where they fit';
comment on column import_file.replaces is 'The import of the same file that is undone when this one is stored';
comment on column import_file.title_rows is 'Each [sheet, row, titles] from which other titles apply. Null from 0.1.0';

alter table import_progress add column tries int not null default 0;
comment on column import_progress.tries is 'How often it was claimed since it was last asked for';
