-- One row per cell of the tables of users, with the id and the handle in its row.
select
    path,
    line,
    exact_id(user_id, false) as user_id,
    plain_handle(filled(handle)) as handle,
    attribute,
    nfc_normalize(filled(value)) as value
from user_tables
where coalesce(filled(user_id), filled(handle), filled(value)) is not null
