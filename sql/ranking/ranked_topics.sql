-- One row per topic to rank: the largest, and those that the settings name.
select topic
from adoptions
group by topic
qualify
    row_number() over (order by count(*) desc, topic) <= $largest
    or list_contains($named::varchar[], topic)
order by topic
