-- One row per adoption with a stimulus, in a large topic and by an ego with a timeline to speak of,
-- with the point estimates of β and φ.
with large_topics as (
    select topic
    from ego_windows
    group by topic
    having count(*) >= $min_adopters
),

last_stimuli as (
    select
        user_id,
        topic,
        min(event_time) as event_time
    from stimuli
    where topic in (select large_topics.topic from large_topics)
    group by user_id, topic
)

select
    ego_windows.topic,
    ego_windows.user_id,
    ego_windows.degree,
    1 / ego_windows.stimuli_total as beta,
    -- A threshold can have been crossed only by a newly infected followee.
    case
        when ego_windows.since_last = last_stimuli.event_time then ego_windows.infected_share
    end as phi
from ego_windows
inner join last_stimuli
    on ego_windows.user_id = last_stimuli.user_id and ego_windows.topic = last_stimuli.topic
inner join users on ego_windows.user_id = users.user_id
where users.posts >= $min_posts
