-- One row per given follow by an ego, without self-follows and excluded accounts.
with typed as (
    select
        follower_id::varchar as follower_id,
        followee_id::varchar as followee_id,
        followed_at::timestamptz as followed_at,
        unfollowed_at::timestamptz as unfollowed_at
    from given_follows
)

select
    *,
    0 as place
from typed
where
    follower_id <> followee_id
    and not list_has_any($excluded::varchar[], [follower_id, followee_id])
    and (len($egos::varchar[]) = 0 or follower_id in (select unnest($egos::varchar[])))
