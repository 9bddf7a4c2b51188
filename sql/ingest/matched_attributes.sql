-- One row per cell of the tables of users, with the account that its row is about, if any. The
-- id may be the researcher's own numbering, so a handle that the input knows comes first.
with spelled as (
    select
        cells.*,
        coalesce(by_id.user_id, cells.user_id) as id_account,
        coalesce(by_handle.user_id, cells.handle) as handle_account
    from attribute_cells as cells
    left join respellings as by_id on cells.user_id = by_id.spelling
    left join respellings as by_handle on cells.handle = by_handle.spelling
),

known as (
    select distinct user_id
    from accounts_seen
    where user_id in (select unnest([spelled.id_account, spelled.handle_account]) from spelled)
)

select
    spelled.path,
    spelled.line,
    spelled.attribute,
    spelled.value,
    coalesce(by_handle.user_id, by_id.user_id, spelled.user_id, spelled.handle) as user_id,
    coalesce(by_handle.user_id, by_id.user_id) is not null as is_known
from spelled
left join known as by_id on spelled.id_account = by_id.user_id
left join known as by_handle on spelled.handle_account = by_handle.user_id
