-- One row per cell of the tables of users, with the id and the handle in its row.
select
    path,
    line,
    exact_id(user_id, false) as user_id,
    plain_handle(filled(handle)) as handle,
    attribute,
    -- pandas writes 31.0 for 31 in a column that has empty cells.
    regexp_replace(nfc_normalize(filled(value)), '^(\d+)\.0$', '\1') as value
from user_tables
where coalesce(filled(user_id), filled(handle), filled(value)) is not null
