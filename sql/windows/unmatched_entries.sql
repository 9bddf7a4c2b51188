-- One row per entry under [topics] or [categories] that matches nothing.
select
    section,
    name,
    entry
from topic_definitions
where posts = 0
order by section desc, name asc, entry asc
