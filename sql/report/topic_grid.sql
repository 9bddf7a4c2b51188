-- One row per drawn topic and cell of its decile grid.
select
    listed_topics.place,
    grids.beta_decile,
    grids.phi_decile,
    grids.beta_low,
    grids.beta_high,
    grids.phi_low,
    grids.phi_high,
    grids.adoptions,
    grids.mechanism,
    round(grids.share, 2) as share,
    round(grids.certainty, 2) as certainty
from listed_topics
inner join topic_decile_grids as grids on listed_topics.topic = grids.topic
where listed_topics.is_drawn
order by listed_topics.place, grids.beta_decile, grids.phi_decile
