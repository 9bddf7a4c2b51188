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
    verdicts.*,
    forest.forest_simple,
    forest.forest_complex,
    forest.forest_spontaneous
from verdicts
left join forest on verdicts.topic = forest.topic and verdicts.ego_adopters >= $min_adopters
