-- Twitter API v1.1 `friends/ids` and `followers/ids`, or a bare array of ids.
select
    source,
    line,
    json,
    'account' as item,
    regexp_extract(json, '^"?(\d[\d.eE+]*)"?\s*$', 1) as author_id,
    about ->> '$' as owner_id
from records
