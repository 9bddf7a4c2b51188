-- One row per follow by an ego who adopted anything, of an account whose posts are held.
select
    ego_buckets.bucket,
    ego_buckets.ego,
    follows.followee_id
from follows
inner join ego_buckets on follows.follower_id = ego_buckets.user_id
where follows.followee_id in (select timelines.author_id from timelines)
order by ego_buckets.ego
