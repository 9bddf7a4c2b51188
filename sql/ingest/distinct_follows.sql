-- One row per pair of accounts, with the first file that has it. Self-follows and the follows of
-- excluded accounts are marked as left out.
select
    follower_id,
    followee_id,
    min(place) as place,
    bool_or(by_ego) as by_ego,
    bool_or(coalesce(followed_at, unfollowed_at) is not null) as is_timed,
    follower_id = followee_id
    or follower_id in (select user_id from excluded)
    or followee_id in (select user_id from excluded) as is_left_out
from follow_copies
group by follower_id, followee_id
