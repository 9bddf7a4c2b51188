-- One row per cell of the tables of users, with the account that its row is about, if any.
with resolved as (
    select
        cells.* replace (coalesce(respellings.user_id, cells.user_id, cells.handle) as user_id)
    from attribute_cells as cells
    left join respellings on coalesce(cells.user_id, cells.handle) = respellings.spelling
),

known as (
    select distinct user_id
    from accounts_seen
    where user_id in (select resolved.user_id from resolved)
)

select
    resolved.*,
    known.user_id is not null as is_known
from resolved
left join known on resolved.user_id = known.user_id
