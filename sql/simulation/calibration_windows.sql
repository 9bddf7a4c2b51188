-- One row per scope and adoption that informs its calibration: an adoption with a stimulus, in a
-- large topic, by an ego with a timeline to speak of. Nothing in a row depends on anything later
-- than the scope's last counted adoption, so new posts leave the rows as they are.
with scopes as (
    select unnest($scopes::varchar[]) as scope
),

numbered as (
    select
        scopes.scope,
        w.*,
        row_number() over (partition by scopes.scope order by w.adopted_at, w.user_id, w.topic)
            as place,
        count(*) over (partition by scopes.scope) as adoptions
    from ego_windows as w
    inner join scopes on scopes.scope in ('*', w.topic)
),

counted as (
    select *
    from numbered
    where
        adoptions < $first_renewal
        or place <= $first_renewal
        * pow($growth, floor(ln(adoptions / $first_renewal) / ln($growth)))
),

ends as (
    select
        scope,
        max(adopted_at) as ends_at
    from counted
    group by scope
),

activity as (
    select
        ends.scope,
        posts.author_id as user_id,
        -- A span under a week would turn a few posts into a huge rate.
        count(*) / greatest(epoch(max(posts.posted_at) - min(posts.posted_at)) / 604800, 1)
            as weekly_posts
    from posts
    inner join ends on posts.posted_at <= ends.ends_at
    group by ends.scope, posts.author_id
    having count(*) >= $min_posts
),

in_large_topics as (
    select *
    from counted
    qualify count(*) over (partition by scope, topic) >= $min_adopters
),

last_stimuli as (
    select
        user_id,
        topic,
        min(event_time) as event_time
    from stimuli
    where topic in (select in_large_topics.topic from in_large_topics)
    group by user_id, topic
)

select
    w.*,  -- noqa: AM04
    activity.weekly_posts,
    1 / w.stimuli_total as beta,
    -- A threshold can have been crossed only by a newly infected followee.
    case when w.since_last = last_stimuli.event_time then w.infected_share end as phi
from in_large_topics as w
inner join last_stimuli on w.user_id = last_stimuli.user_id and w.topic = last_stimuli.topic
inner join activity on w.scope = activity.scope and w.user_id = activity.user_id
