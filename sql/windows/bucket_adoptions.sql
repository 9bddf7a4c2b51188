-- One row per adoption by an ego in this bucket.
select
    ego,
    user_id,
    topic,
    adopted_at,
    is_repost,
    followee_coverage,
    cut_short,
    opens,
    closes,
    row_number() over () as adoption
from ego_adoptions
where bucket = $bucket
