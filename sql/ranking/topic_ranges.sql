-- Runs of topics, in order, whose cascades have about $rows users and edges together.
with sizes as (
    select
        topic,
        1 as size
    from adoptions
    union all
    select
        topic,
        infected_count as size
    from ego_windows
    where topic in (select classifications.topic from classifications)
),

numbered as (
    select
        topic,
        sum(sum(size)) over (order by topic) // $rows as run
    from sizes
    group by topic
)

select
    min(topic) as first_topic,
    max(topic) as last_topic
from numbered
group by run
order by run
