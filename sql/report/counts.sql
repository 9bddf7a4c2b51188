-- One row per drawn topic: what the sentences about it count. Days are those of UTC. All but
-- `not_fresh` count fresh adoptions only, as `topics.adopters` does.
with days as (
    select
        place,
        adopted_at::date as day,
        count(*) filter (not is_fresh) as not_fresh,
        count(*) filter (is_fresh) as adoptions,
        count(*) filter (is_fresh and kind = 'own post') as own_posts,
        count(*) filter (is_fresh and kind = 'repost of a followee') as followee_reposts,
        count(p_simple) as explained
    from drawn_adoptions
    group by place, day
)

select
    place,
    sum(not_fresh)::bigint as not_fresh,
    sum(own_posts)::bigint as own_posts,
    sum(followee_reposts)::bigint as followee_reposts,
    sum(adoptions - own_posts - followee_reposts)::bigint as other_reposts,
    sum(explained)::bigint as explained,
    strftime(min(day) filter (adoptions > 0), '%-d %B %Y') as first_day,
    strftime(arg_min(day, (-adoptions, day)), '%-d %B %Y') as peak_day,
    max(adoptions) as peak_adoptions
from days
group by place
order by place
