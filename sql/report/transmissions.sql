-- One row per drawn topic and adopter among the first $most who got it from someone: from the
-- followee whom they reposted, else from the author whom they reposted, else from their likeliest
-- source unless the model calls the adoption spontaneous.
with likeliest as (
    select
        topic,
        user_id,
        arg_min(source_id, (-probability, source_id)) as source_id,
        max(probability) as probability
    from adoption_sources
    where topic in (select drawn_adoptions.topic from drawn_adoptions)
    group by topic, user_id
),

passed as (
    select
        adoptions.*,
        likeliest.probability,
        coalesce(likeliest.source_id, adoptions.reposted_id) as source_id
    from drawn_adoptions as adoptions
    left join likeliest
        on
            adoptions.topic = likeliest.topic
            and adoptions.user_id = likeliest.user_id
            and adoptions.mechanism <> 'spontaneous'
),

earliest as (
    select
        *,
        count(*) over (partition by place) as transmissions,
        row_number() over (partition by place order by adopted_at, user_id) as turn
    from passed
    where source_id is not null
    qualify turn <= $most
)

select
    earliest.place,
    earliest.transmissions,
    earliest.user_id,
    earliest.source_id,
    earliest.kind,
    coalesce(handles.handle, earliest.user_id) as name,
    epoch_ms(earliest.adopted_at) // 1000 as second,
    coalesce(earliest.mechanism, 'undetermined') as mechanism,
    round(earliest.probability, 2) as probability,
    coalesce(source_handles.handle, earliest.source_id) as source_name,
    epoch_ms(sources.adopted_at) // 1000 as source_second,
    coalesce(sources.mechanism, 'undetermined') as source_mechanism
from earliest
left join drawn_adoptions as sources
    on earliest.place = sources.place and earliest.source_id = sources.user_id
left join handles on earliest.user_id = handles.user_id
left join handles as source_handles on earliest.source_id = source_handles.user_id
order by earliest.place, earliest.turn
