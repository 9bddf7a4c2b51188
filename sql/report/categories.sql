-- One row per category and group of users: the share due to contagion. The category `all` has
-- every fitted topic, and the attribute `all` every user. Communities come after given groups.
select
    attribute,
    topics,
    adopters,
    social as estimate,
    social_low as low,
    social_high as high,
    if(category = 'all', 'all topics', category)
    || if(attribute = 'all', '', ' · ' || value) as label
from category_shares
order by attribute <> 'all', attribute = 'community', attribute, category <> 'all', category, value
