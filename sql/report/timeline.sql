-- One row per drawn topic, bar of its timeline and kind of adopting post.
select
    place,
    bar,
    kind,
    count(*) as adoptions
from barred_adoptions
group by place, bar, kind
order by place, kind, bar
