-- One row per topic and classifier. What one cannot label, none is counted on.
with classifiers (experiment, method) as (
    values (3, 'forest'), (3, 'likelihood'), (4, 'forest')
),

labelled as (
    select
        labels.topic,
        classifiers.experiment,
        classifiers.method,
        case
            when classifiers.experiment = 4 or labels.activity_label = 'undetermined'
                then labels.activity_label
            when classifiers.method = 'forest' then labels.forest_label
            else labels.likelihood_label
        end as mechanism
    from labels
    cross join classifiers
)

select
    topic,
    experiment,
    method,
    count(*) filter (mechanism = 'simple') as simple,
    count(*) filter (mechanism = 'complex') as complex,
    count(*) filter (mechanism = 'spontaneous') as spontaneous,
    count(*) filter (mechanism = 'undetermined') as undetermined
from labelled
group by all
