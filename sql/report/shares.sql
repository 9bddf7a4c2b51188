-- One row per drawn topic with shares and bar of its chart. `seen` is the part of the contagion
-- that reposts of followees show directly.
with bars as (
    select
        place,
        unnest(range(4)) as line,
        unnest(['contagion', 'simple', 'complex', 'spontaneous']) as mechanism,
        unnest([social, simple, complex, spontaneous]) as estimate,
        unnest([social_low, simple_low, complex_low, spontaneous_low]) as low,
        unnest([social_high, simple_high, complex_high, spontaneous_high]) as high,
        unnest([reposted_from_followee]) as seen
    from listed_topics
    where is_drawn and social is not null
)

select * exclude (line)
from bars
order by place, line
