-- One row per topic that has shares in the results that are being published.
select
    $run_id as run_id,
    $published_at as published_at,
    topic,
    adopters,
    verdict,
    simple,
    simple_low,
    simple_high,
    complex,
    complex_low,
    complex_high,
    spontaneous,
    spontaneous_low,
    spontaneous_high,
    social,
    social_low,
    social_high
from topics
where simple is not null
