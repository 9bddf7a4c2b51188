-- One row per category, group and draw: the shares among all the category's adoptions. Every topic
-- is also in the category `all`, and every adopter in the group `all`.
with

members as (
    select
        topic,
        category
    from topic_categories
    union
    select
        topic,
        'all' as category
    from topic_fits
),

draws as (
    select
        share_draws.*,
        'all' as attribute,
        'all' as value,
        topic_fits.explained as adopters
    from share_draws
    inner join topic_fits on share_draws.topic = topic_fits.topic
    union all by name
    select
        group_draws.*,
        group_shares.adopters
    from group_draws
    inner join group_shares
        on
            group_draws.topic = group_shares.topic
            and group_draws.attribute = group_shares.attribute
            and group_draws.value = group_shares.value
)

select
    members.category,
    draws.attribute,
    draws.value,
    draws.draw,
    count(*) as topics,
    sum(draws.adopters) as adoptions,
    -- Sums of decimals do not depend on the order in which threads add them up.
    sum((draws.simple * draws.adopters)::decimal(18, 6)) / adoptions as simple,
    sum((draws.complex * draws.adopters)::decimal(18, 6)) / adoptions as complex,
    sum((draws.spontaneous * draws.adopters)::decimal(18, 6)) / adoptions as spontaneous
from draws
inner join members on draws.topic = members.topic
group by members.category, draws.attribute, draws.value, draws.draw
