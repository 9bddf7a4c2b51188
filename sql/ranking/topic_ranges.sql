-- Runs of topics, in order, whose cascades have about $rows users and edges together.
with users_and_edges as (
    select topic from adoptions
    union all
    select topic from adoption_sources
),

numbered as (
    select
        topic,
        sum(count(*)) over (order by topic) // $rows as run
    from users_and_edges
    group by topic
)

select
    min(topic) as first_topic,
    max(topic) as last_topic
from numbered
group by run
order by run
