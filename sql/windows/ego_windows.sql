-- One row per adoption in this bucket, with the eight features of its window.
with

infected as (
    select
        adoption,
        sum(stands_for) as stimuli,
        max(event_time) as since_infection
    from timed_sightings
    group by adoption, followee_id
),

exposures as (
    select
        adoption,
        count(*) as neighbours,
        sum(stimuli) as stimuli,
        -- From whole numbers, so that the order of rows cannot change the last digit.
        sqrt(count(*) * sum(stimuli * stimuli) - sum(stimuli) * sum(stimuli)) / count(*) as spread,
        max(since_infection) as since_first,
        min(since_infection) as since_last
    from infected
    group by adoption
)

select
    bucket_adoptions.user_id,
    bucket_adoptions.topic,
    bucket_adoptions.adopted_at,
    coalesce(window_counts.degree, 0)::integer as degree,
    coalesce(exposures.neighbours, 0)::integer as infected_count,
    coalesce(exposures.neighbours / window_counts.degree, 0) as infected_share,
    coalesce(exposures.stimuli, 0)::integer as stimuli_total,
    coalesce(exposures.stimuli / window_counts.degree, 0) as stimuli_mean,
    coalesce(exposures.spread, 0) as stimuli_std,
    coalesce(exposures.since_first, 0)::integer as since_first,
    coalesce(exposures.since_last, 0)::integer as since_last,
    coalesce(window_counts.window_posts, 0)::integer as window_posts,
    bucket_adoptions.followee_coverage,
    bucket_adoptions.cut_short,
    bucket_adoptions.is_repost
from bucket_adoptions
left join window_counts on bucket_adoptions.adoption = window_counts.adoption
left join exposures on bucket_adoptions.adoption = exposures.adoption
