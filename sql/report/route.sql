-- One row per user in `route_users`: their name, their mechanism and how much they mattered.
select
    route_users.place,
    route_users.line,
    route_users.users,
    coalesce(handles.handle, route_users.user_id) as name,
    coalesce(classifications.mechanism, 'undetermined') as mechanism,
    node_rankings.dce
from route_users
left join handles on route_users.user_id = handles.user_id
left join classifications
    on route_users.topic = classifications.topic and route_users.user_id = classifications.user_id
left join node_rankings
    on
        route_users.topic = node_rankings.topic
        and route_users.target_id = node_rankings.target_id
        and route_users.user_id = node_rankings.user_id
order by route_users.place, route_users.line
