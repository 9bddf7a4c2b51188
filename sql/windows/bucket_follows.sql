-- One row per follow by an ego in this bucket.
select
    ego,
    followee_id
from ego_follows
where bucket = $bucket
