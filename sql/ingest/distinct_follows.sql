-- One row per follow, self-follows included, with the first file that has it.
select
    coalesce(follower.user_id, written_follows.follower_id) as follower_id,
    coalesce(followee.user_id, written_follows.followee_id) as followee_id,
    min(written_follows.place) as place,
    bool_or(written_follows.by_ego) as by_ego
from written_follows
left join respellings as follower on written_follows.follower_id = follower.spelling
left join respellings as followee on written_follows.followee_id = followee.spelling
group by all
