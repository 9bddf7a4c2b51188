-- Topics in which someone's expected descendants lie outside what the cascade's size allows.
select topic
from cascade_influence
group by topic
having min(adoptions_lost) < 0 or max(adoptions_lost) > count(*) - 0.999
