-- One row per topic that is spelled like one of $spellings, whatever the case.
select distinct topic
from adoptions
where lower(topic) in (select lower(unnest($spellings::varchar[])))
order by topic
