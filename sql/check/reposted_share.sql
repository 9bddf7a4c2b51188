-- One row: the share of the social adoptions, over all fitted topics, that repost a followee.
select
    coalesce(sum(explained * reposted_from_followee) / nullif(sum(explained * social), 0), 0)
        as share
from topic_fits
