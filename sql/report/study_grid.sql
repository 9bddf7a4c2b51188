-- One row per cell of the decile grid of all topics together.
select *  -- noqa: AM04
from decile_grid
order by beta_decile, phi_decile
