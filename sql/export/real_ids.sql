-- One row per user id in any table.
select distinct original
from shown_ids
where original is not null
