-- One row per drawn topic and pair among the $most largest groups of an attribute. The pairs are
-- chosen by size, since choosing the widest differences would make chance look like a finding.
-- The groups of a fit that did not converge are not compared.
with largest as (
    select
        listed_topics.place,
        shares.topic,
        shares.attribute,
        shares.value
    from listed_topics
    inner join group_shares as shares on listed_topics.topic = shares.topic
    where listed_topics.is_drawn and shares.rhat < $most_rhat
    qualify row_number() over (
        partition by shares.topic, shares.attribute order by shares.adopters desc, shares.value asc
    ) <= $most
)

select
    firsts.place,
    contrasts.attribute,
    contrasts.difference as estimate,
    contrasts.difference_low as low,
    contrasts.difference_high as high,
    if(contrasts.attribute = 'community', 'community ', '')
    || contrasts.first || ' − ' || contrasts.second as label
from group_contrasts as contrasts
inner join largest as firsts
    on
        contrasts.topic = firsts.topic
        and contrasts.attribute = firsts.attribute
        and contrasts.first = firsts.value
semi join largest as seconds
    on
        contrasts.topic = seconds.topic
        and contrasts.attribute = seconds.attribute
        and contrasts.second = seconds.value
order by
    firsts.place,
    contrasts.attribute = 'community',
    contrasts.attribute,
    contrasts.first,
    contrasts.second
