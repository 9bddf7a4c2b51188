-- The start of each day on which a post has a date and no time.
select distinct posted_at as day
from accepted_posts
where (select bool_or(date_only) from sources) and date_only and fate = 'kept'
