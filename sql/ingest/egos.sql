-- One row per user whose own list of followees is in the input, or who is named in the settings.
select
    edges.follower_id as user_id,
    count(*) as followees,
    count(authors.user_id) as observed_followees,
    observed_followees / followees as followee_coverage
from distinct_follows as edges
left join authors on edges.followee_id = authors.user_id
where not edges.is_left_out
group by edges.follower_id
having
    case
        when
            exists (select 1 from named_egos)
            then edges.follower_id in (select user_id from named_egos)
        else bool_or(edges.by_ego)
    end
