-- One row per follow by an ego who adopted anything, of an account whose posts are held. It holds
-- from the moment `since` up to, and not with, `until`. Null means that it has no such bound.
select
    ego_buckets.bucket,
    ego_buckets.ego,
    follows.followee_id,
    -- Most known follows are older than every post, and a follow with no bounds is quicker.
    case
        when follows.followed_at > (select min(posts.posted_at) from posts)
            then epoch_us(follows.followed_at)
    end as since,
    epoch_us(follows.unfollowed_at) as until
from follows
inner join ego_buckets on follows.follower_id = ego_buckets.user_id
where follows.followee_id in (select timelines.author_id from timelines)
order by ego_buckets.ego
