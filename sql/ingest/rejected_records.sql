-- One row per rejected record.
select
    sources.path,
    set_aside.line,
    set_aside.reason
from set_aside
inner join sources on set_aside.place = sources.place
