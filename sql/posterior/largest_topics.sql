-- The few topics that a run's closing summary shows.
select
    topic,
    adopters,
    verdict,
    round(simple, 2) as simple,
    round(complex, 2) as complex,
    round(spontaneous, 2) as spontaneous
from topics
order by adopters desc, topic asc
limit 5
