-- A filter on subjects reads their shards of pair_rollup, which hold the same cells.
drop table subject_rollup;
