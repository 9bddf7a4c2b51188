-- One row per drawn topic, as the page needs it.
select
    place,
    opens,
    closes,
    width
from spans
order by place
