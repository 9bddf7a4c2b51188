-- One row per record, for formats that have no pages.
select
    *,
    null::varchar as part,
    null::json as about
from lines
