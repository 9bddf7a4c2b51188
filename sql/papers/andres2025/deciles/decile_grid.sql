-- One row per pair of deciles that has an adoption, in each topic or in all of them together.
with chosen as (
    select
        beta,
        phi,
        mechanism,
        certainty,
        if($by_topic, topic, '') as topic
    from labelled_estimates
    qualify
        not $by_topic
        or list_contains(cast($named_topics as varchar[]), topic)
        or count(*) over (partition by topic) >= 100
),

-- A decile comes from the rank, so that equal estimates are never parted.
ranked as (
    select
        *,
        1 + 10 * (rank() over (partition by topic order by beta) - 1)
        // count(*) over (partition by topic) as beta_decile,
        1 + 10 * (rank() over (partition by topic order by phi) - 1)
        // count(*) over (partition by topic) as phi_decile
    from chosen
),

labels as (
    select
        topic,
        beta_decile,
        phi_decile,
        mechanism,
        count(*) as labelled,
        -- Decimals add up to the same in any order.
        sum(cast(certainty as decimal(18, 9))) as votes,
        min(min(beta)) over (partition by topic, beta_decile) as beta_low,
        max(max(beta)) over (partition by topic, beta_decile) as beta_high,
        min(min(phi)) over (partition by topic, phi_decile) as phi_low,
        max(max(phi)) over (partition by topic, phi_decile) as phi_high
    from ranked
    group by topic, beta_decile, phi_decile, mechanism
),

leading_labels as (
    select
        *,
        sum(labelled) over cell as adoptions
    from labels
    window cell as (partition by topic, beta_decile, phi_decile)
    qualify labelled = max(labelled) over cell
)

select
    topic,
    beta_decile,
    phi_decile,
    beta_low,
    beta_high,
    phi_low,
    phi_high,
    adoptions,
    if(count(*) = 1, min(mechanism), 'mixed') as mechanism,
    max(labelled / adoptions) as share,
    sum(votes) / sum(labelled) as certainty
from leading_labels
group by all
order by topic, beta_decile, phi_decile
