-- One row per panel and cell.
select
    panel,
    beta,
    phi,
    accuracy
from panels
order by place, beta, phi
