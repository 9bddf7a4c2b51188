-- One row per topic: the posterior's answer, with the shares of the forest's labels beside it.
with forest as (
    select
        topic,
        avg((mechanism = 'simple')::integer) as forest_simple,
        avg((mechanism = 'complex')::integer) as forest_complex,
        avg((mechanism = 'spontaneous')::integer) as forest_spontaneous
    from forest_classifications
    where mechanism <> 'undetermined'
    group by topic
)

select
    verdicts.topic,
    verdicts.adopters,
    verdicts.ego_adopters,
    verdicts.followee_coverage,
    verdicts.repost_share,
    verdicts.verdict,
    verdicts.reason,
    verdicts.simple,
    verdicts.simple_low,
    verdicts.simple_high,
    verdicts.complex,
    verdicts.complex_low,
    verdicts.complex_high,
    verdicts.spontaneous,
    verdicts.spontaneous_low,
    verdicts.spontaneous_high,
    forest.forest_simple,
    forest.forest_complex,
    forest.forest_spontaneous,
    verdicts.fitted,
    verdicts.social,
    verdicts.social_low,
    verdicts.social_high,
    verdicts.reposted_from_followee,
    verdicts.category
from verdicts
left join forest on verdicts.topic = forest.topic and verdicts.ego_adopters >= $min_adopters
