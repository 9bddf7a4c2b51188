-- One row per spell of each follow that has times. Copies that overlap are joined into one spell.
-- A copy with no end was saved while the follow held, so another copy's end applies to it.
with copies as (
    select
        follower_id,
        followee_id,
        coalesce(followed_at, '-infinity') as began,
        max(unfollowed_at) as ended,
        min(place) as place
    from follow_copies
    where coalesce(followed_at, unfollowed_at) is not null
    group by all
),

closed as (
    select
        * replace (
            greatest(
                began,
                coalesce(
                    ended,
                    min(ended) over (
                        partition by follower_id, followee_id order by began
                        rows between current row and unbounded following
                    ),
                    'infinity'
                )
            ) as ended
        )
    from copies
),

marked as (
    select
        *,
        coalesce(began > max(ended) over (
            partition by follower_id, followee_id order by began
            rows between unbounded preceding and 1 preceding
        ), true) as starts_spell
    from closed
),

numbered as (
    select
        *,
        sum(starts_spell::int) over (partition by follower_id, followee_id order by began) as spell
    from marked
)

select
    follower_id,
    followee_id,
    nullif(min(began), '-infinity') as followed_at,
    nullif(max(ended), 'infinity') as unfollowed_at,
    min(place) as place
from numbered
group by follower_id, followee_id, spell
