-- One row per adoption by an ego. Its window is the moments after `opens`, up to and with `closes`.
select
    ego_buckets.bucket,
    ego_buckets.ego,
    adoptions.user_id,
    adoptions.topic,
    adoptions.adopted_at,
    adoptions.is_repost,
    ego_buckets.followee_coverage,
    epoch_us(adoptions.adopted_at) - 1 - $window_us as opens,
    epoch_us(adoptions.adopted_at) - 1 as closes,
    epoch_us(adoptions.adopted_at) - $window_us
    < (select epoch_us(min(posts.posted_at)) from posts) as cut_short
from adoptions
inner join ego_buckets on adoptions.user_id = ego_buckets.user_id
order by ego_buckets.ego
