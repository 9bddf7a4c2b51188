-- One row per follow by an ego in this bucket. The ends of 64 bits stand in for missing bounds.
select
    ego,
    followee_id,
    since is not null or until is not null as is_bounded,
    coalesce(since, -9223372036854775807) as since,
    coalesce(until, 9223372036854775807) as until
from ego_follows
where bucket = $bucket
