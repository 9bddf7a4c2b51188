-- One row per user and attribute.
select distinct
    user_id,
    attribute,
    value
from matched_attributes
where is_known and value is not null and user_id not in (select user_id from excluded)
