-- One row per drawn topic that the published forest labelled: the shares of its labels, and the
-- held-out score of the topic's own forest or else of the whole study's.
select
    listed_topics.place,
    listed_topics.forest_simple as simple,
    listed_topics.forest_complex as complex,
    listed_topics.forest_spontaneous as spontaneous,
    forest_scores.accuracy,
    forest_scores.chance_accuracy
from listed_topics
inner join forest_scores on forest_scores.scope in (listed_topics.topic, $whole_study)
where listed_topics.is_drawn and listed_topics.forest_simple is not null and forest_scores.in_use
qualify
    row_number() over (
        partition by listed_topics.place order by forest_scores.scope = $whole_study
    ) = 1
order by listed_topics.place
