-- The first user to whom the tables of users give two values of one attribute.
select
    user_id,
    attribute,
    arg_min(path || ', line ' || line, (path, line)) as one,
    arg_max(path || ', line ' || line, (path, line)) as other
from matched_attributes
where is_known and value is not null
group by user_id, attribute
having count(distinct lower(value)) > 1
order by user_id, attribute
limit 1
