-- One row per listed topic with shares: the held-out score of the forest that labelled it.
select
    listed_topics.place,
    round(forest_scores.accuracy, 3) as accuracy,
    round(forest_scores.chance_accuracy, 3) as chance_accuracy
from listed_topics
inner join forest_scores on forest_scores.scope in (listed_topics.topic, $whole_study)
where listed_topics.has_shares and forest_scores.in_use
qualify
    row_number() over (
        partition by listed_topics.place order by forest_scores.scope = $whole_study
    ) = 1
order by listed_topics.place
