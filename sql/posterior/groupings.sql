-- One row per ego and attribute that is compared: one in $named, or if that is null, any with from
-- 2 to $most values among the egos.
with of_egos as (
    select
        user_attributes.attribute,
        user_attributes.value,
        accounts.account as ego
    from user_attributes
    inner join accounts on user_attributes.user_id = accounts.user_id
    where accounts.is_ego
)

select
    attribute,
    value,
    ego
from of_egos
qualify
    case
        when $named::varchar[] is null
            then count(distinct value) over (partition by attribute) between 2 and $most
        else list_contains(list_transform($named::varchar[], lambda n: lower(n)), lower(attribute))
    end
order by all
