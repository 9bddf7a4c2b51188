-- One row per listed topic, in its place: what the list and the head of its page show.
select
    topic,
    adopters,
    ego_adopters,
    verdict,
    reason,
    round(columns('^(followee_coverage|repost_share)$'), 4)
from listed_topics
order by place
