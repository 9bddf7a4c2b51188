-- One row per table of users that has rows about nobody in the posts or follows.
select
    path,
    count(distinct line) as rows,
    min(line) as line,
    arg_min(coalesce(user_id, 'no id'), line) as user_id
from matched_attributes
where not is_known
group by path
order by path
