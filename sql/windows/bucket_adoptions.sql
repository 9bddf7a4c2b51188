-- One row per adoption by an ego in this bucket.
select
    * exclude (bucket),
    row_number() over () as adoption
from ego_adoptions
where bucket = $bucket
