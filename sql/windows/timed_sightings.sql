-- One row per stimulus, with its event time: 1 plus the window's posts that are later than it.
select
    sightings.adoption,
    sightings.followee_id,
    sightings.post_id,
    sightings.moment,
    sightings.stands_for,
    1 + window_counts.posts_by_close - feed_counts.so_far as event_time
from sightings
inner join window_counts on sightings.adoption = window_counts.adoption
inner join feed_counts on sightings.ego = feed_counts.ego and sightings.moment = feed_counts.moment
where feed_counts.kind = 'post'
