-- One row per ego who informs the scope's calibration: their usual degree and their posting rate.
with degrees as (
    select
        user_id,
        median(degree) as degree
    from calibration_windows
    where $scope in ('*', topic)
    group by user_id
)

select
    degrees.degree,
    -- A span under a week would turn a few posts into a huge rate.
    users.posts / greatest(epoch(users.last_post_at - users.first_post_at) / 604800, 1)
        as weekly_posts
from degrees
inner join users on degrees.user_id = users.user_id
order by degrees.user_id
