-- One row per topic in the report's list. `place` numbers them from 0, in order of their claim.
with chosen as (
    select
        *,
        list_contains($named::varchar[], topic) as is_named,
        simple is not null as has_shares
    from topics
    order by is_named desc, has_shares desc, adopters desc, topic asc
    limit $listed
)

select
    *,  -- noqa: AM04
    row_number() over (
        order by is_named desc, has_shares desc, adopters desc, topic asc
    ) - 1 as place,
    place < $drawn as is_drawn
from chosen
