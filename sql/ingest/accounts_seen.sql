-- Every account that the posts or the follows name, with repeats.
select coalesce(respellings.user_id, sightings.user_id) as user_id
from sightings
left join respellings on sightings.user_id = respellings.spelling
where sightings.is_author
union all
select reposted_author_id from written_posts
union all
select follower_id from distinct_follows
union all
select followee_id from distinct_follows
