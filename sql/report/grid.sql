-- One row per cell of the decile grid of a drawn topic with shares.
select
    listed_topics.place,
    grids.beta_decile,
    grids.phi_decile,
    grids.adoptions,
    grids.mechanism,
    round(columns('^(share|certainty|(beta|phi)_(low|high))$'), 4)
from listed_topics
inner join topic_decile_grids as grids on listed_topics.topic = grids.topic
where listed_topics.is_drawn and listed_topics.has_shares
order by listed_topics.place, grids.beta_decile, grids.phi_decile
