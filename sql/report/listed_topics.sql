-- One row per topic in the report's list: the named ones, then the fitted, then the largest.
-- `place` numbers them from 0 in that order, and the first $drawn of them get charts.
with chosen as (
    select
        *,
        list_contains($named::varchar[], topic) as is_named
    from topics
    order by is_named desc, fitted desc, adopters desc, topic asc
    limit $listed
)

select
    *,  -- noqa: AM04
    row_number() over (
        order by is_named desc, fitted desc, adopters desc, topic asc
    ) - 1 as place,
    place < $drawn as is_drawn
from chosen
