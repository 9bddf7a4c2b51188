-- One row per given user and attribute, in the shape of a study's. An empty cell has no row.
select distinct
    user_id::varchar as user_id,
    attribute::varchar as attribute,
    trim(value::varchar) as value
from attribute_cells
where trim(value::varchar) <> ''
order by all
