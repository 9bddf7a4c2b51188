-- One row per topic with shares. `standing` runs from 0 to 1 within its category, from the most
-- contagious topic to the least.
select
    topic,
    adopters,
    verdict,
    social as estimate,
    social_low as low,
    social_high as high,
    coalesce(
        category, if(count(category) over () > 0, 'No category', 'All fitted topics')
    ) as panel,
    dense_rank() over (order by category nulls last) as panel_number,
    count(*) over (partition by category) as topics,
    (row_number() over (partition by category order by social desc, topic asc) - 0.5)
    / count(*) over (partition by category) as standing
from topics
where social is not null
order by panel_number, standing
