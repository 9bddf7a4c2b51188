-- One row per follow or spell, with the first file that has it. A copy with no times adds nothing
-- to one that has them.
select
    follower_id,
    followee_id,
    null::timestamptz as followed_at,
    null::timestamptz as unfollowed_at,
    place,
    is_left_out
from distinct_follows
where not is_timed
union all
select
    follow_spells.*,
    pairs.is_left_out
from follow_spells
inner join distinct_follows as pairs
    on
        follow_spells.follower_id = pairs.follower_id
        and follow_spells.followee_id = pairs.followee_id
where pairs.is_timed
