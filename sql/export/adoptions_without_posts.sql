-- The pseudonymised adoptions, with the column by which a cascade would settle ties left empty.
select
    *,  -- noqa: AM04
    null::varchar as post_id
from adoptions
