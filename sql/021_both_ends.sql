-- A payment counts for both of its ends, and once where both statements show it. 024 fills these in.

alter table transfer add twin_in int, add twin_account int, add second_in int;
create index idx_transfer_other on transfer (case_id, other);
comment on column transfer.twin_in is 'The import with which the other end''s own statement came to show this payment too';
comment on column transfer.twin_account is 'The account of that statement, which this one may know only by a name or a mask';
comment on column transfer.second_in is 'Like twin_in, but on one entry of the two: the one that says less';
