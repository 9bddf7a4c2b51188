-- One row per drawn topic: what its charts over time share.
select
    spans.place,
    spans.opens,
    spans.closes,
    spans.width,
    listed_topics.fitted
from spans
inner join listed_topics on spans.place = listed_topics.place
order by spans.place
