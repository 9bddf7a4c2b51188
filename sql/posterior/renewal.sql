-- One row: the time up to which anything that is pooled over the whole study is learnt. It moves
-- only when the study has grown by the factor $growth, so that new posts seldom change old fits.
with ranked as (
    select
        date_trunc('hour', posted_at) as posted_in,
        sum(count(*)) over (order by date_trunc('hour', posted_at)) as posts_so_far,
        sum(count(*)) over () as posts,
        sum(count(reposted_author_id)) over (order by date_trunc('hour', posted_at)) as reposts
    from posts
    group by date_trunc('hour', posted_at)
)

select
    epoch_us(min(posted_in) + interval 1 hour) as learnt_until,
    min(reposts) > 0 as marks_reposts
from ranked
where posts_so_far >= floor(pow($growth, floor(log($growth, posts))))
