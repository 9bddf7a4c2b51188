-- One row per later version of an edited post. The post is known by its first version's id.
select
    version_id,
    min(post_id) as post_id
from cached_items
where version_id is not null and source in (select source from sources)
group by version_id
