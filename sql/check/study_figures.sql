-- One row: the size and the dates of the study's data.
select
    count(*) as posts,
    count(distinct posts.author_id) as authors,
    min(posts.posted_at)::date as first_day,
    max(posts.posted_at)::date as last_day,
    (select count(*) from egos) as egos,
    (select sum(egos.followees)::bigint from egos) as follows
from posts
