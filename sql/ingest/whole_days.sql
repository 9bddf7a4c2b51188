-- The start of each day on which a post has a date and no time.
select distinct posted_at as day
from accepted_posts
where date_only and fate = 'kept'
