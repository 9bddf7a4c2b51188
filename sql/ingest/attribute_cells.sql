-- One row per cell of the tables of users. A row is about its id, or else its handle.
select
    path,
    line,
    coalesce(exact_id(user_id, false), filled(handle)) as account,
    attribute,
    filled(value) as value
from user_tables
where coalesce(filled(user_id), filled(handle), filled(value)) is not null
