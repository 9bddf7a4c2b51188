-- One row per pair of categories and group of users, everyone included.
select
    attribute,
    difference as estimate,
    difference_low as low,
    difference_high as high,
    first || ' − ' || second || if(attribute = 'all', '', ' · ' || value) as label
from category_contrasts
order by attribute <> 'all', attribute, value, first, second
