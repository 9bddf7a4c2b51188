-- One row for each of the topics with the most adopters.
select topic
from adoptions
group by topic
order by count(*) desc, topic asc
limit $most
