-- One row per drawn topic and group of its adopters: the share due to contagion. The groups that
-- the researcher gave come before the communities that the model found.
select
    listed_topics.place,
    shares.attribute,
    shares.adopters,
    shares.social as estimate,
    shares.social_low as low,
    shares.social_high as high,
    shares.rhat < $most_rhat as converged,
    if(shares.attribute = 'community', 'community ', '')
    || format('{} (n = {:,})', shares.value, shares.adopters) as label
from listed_topics
inner join group_shares as shares on listed_topics.topic = shares.topic
where listed_topics.is_drawn
order by listed_topics.place, shares.attribute = 'community', shares.attribute, shares.value
