-- One row per scope: its calibration, with a list entry for each degree class.
select
    scope,
    any_value(source) as source,
    list(degree order by degree) as degree,
    list(activity_mean order by degree) as activity_mean,
    list(activity_std order by degree) as activity_std,
    list(log_beta_mean order by degree) as log_beta_mean,
    list(log_beta_std order by degree) as log_beta_std,
    any_value(beta_max) as beta_max,
    any_value(phi_percentiles) as phi_percentiles
from calibration
group by scope
order by scope
