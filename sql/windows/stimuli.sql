-- One row per adoption in this bucket and stimulus.
select
    bucket_adoptions.user_id,
    bucket_adoptions.topic,
    timed_sightings.followee_id,
    timed_sightings.post_id,
    timed_sightings.event_time,
    make_timestamptz(timed_sightings.moment) as posted_at
from timed_sightings
inner join bucket_adoptions on timed_sightings.adoption = bucket_adoptions.adoption
