-- One row per topic among the $most largest that have shares.
select
    topic,
    adopters,
    verdict,
    social as estimate,
    social_low as low,
    social_high as high
from topics
where social is not null
order by adopters desc, topic asc
limit $most
