-- One row per listed topic, in its place: what the list and the head of the topic's page show.
select
    topic,
    category,
    adopters,
    ego_adopters,
    fitted,
    verdict,
    reason,
    social,
    social_low,
    social_high,
    if(fitted, followee_coverage, null) as followee_coverage
from listed_topics
order by place
