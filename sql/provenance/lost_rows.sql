-- One row: the numbers of posts and follows that the study had and has no longer.
with lost_posts as (
    select count(*) as posts
    from old_posts
    anti join new_posts on old_posts.post_id = new_posts.post_id
),

lost_follows as (
    select count(*) as follows
    from old_follows
    anti join new_follows
        on
            old_follows.follower_id = new_follows.follower_id
            and old_follows.followee_id = new_follows.followee_id
)

select
    lost_posts.posts,
    lost_follows.follows
from lost_posts
cross join lost_follows
