-- One row per cell of the tables of users, with the account that its row is about, if any.
with resolved as (
    select
        cells.*,
        coalesce(respellings.user_id, cells.account) as user_id
    from attribute_cells as cells
    left join respellings on cells.account = respellings.spelling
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
