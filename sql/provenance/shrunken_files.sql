-- One row per file that was read before, and is now missing or has fewer records.
-- A file whose bytes are found under any name is neither.
select
    earlier.path,
    earlier.records,
    later.records as new_records,
    earlier.kept > 0 and earlier.posts + earlier.follows = 0 as holds_neither
from old_input_files as earlier
left join new_input_files as later on earlier.path = later.path
anti join new_input_files as twins on earlier.sha256 = twins.sha256
where earlier.records > coalesce(later.records, 0)
order by earlier.path
