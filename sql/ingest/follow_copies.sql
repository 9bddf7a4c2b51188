-- One row per copy of a follow, with both ends under the ids by which the study knows them.
select
    written_follows.* replace (
        coalesce(follower.user_id, written_follows.follower_id) as follower_id,
        coalesce(followee.user_id, written_follows.followee_id) as followee_id
    )
from written_follows
left join respellings as follower on written_follows.follower_id = follower.spelling
left join respellings as followee on written_follows.followee_id = followee.spelling
