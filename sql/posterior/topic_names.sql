-- One row per topic.
select topic from topic_screening
