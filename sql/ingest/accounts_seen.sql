-- Every account that the posts or the follows name, with repeats.
select user_id from sightings
union all
select follower_id from distinct_follows
union all
select followee_id from distinct_follows
