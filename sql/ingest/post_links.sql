-- One row per post and link.
select distinct
    written_links.post_id,
    normal_links.url,
    normal_links.domain
from written_links
inner join normal_links on written_links.link = normal_links.link
