-- One row per user and attribute. Values that differ only in case take the commonest spelling.
with counted as (
    select
        *,
        count(*) over (partition by attribute, value) as uses
    from matched_attributes
    where is_known and value is not null and user_id not in (select user_id from excluded)
)

select distinct
    user_id,
    attribute,
    first_value(value) over (
        partition by attribute, lower(value) order by uses desc, value asc
    ) as value
from counted
