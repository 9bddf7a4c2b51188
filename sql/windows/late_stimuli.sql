-- Stimuli that are not strictly before their adoption, or that have none. There should be no row.
select
    stimuli.user_id,
    stimuli.topic,
    stimuli.posted_at,
    ego_windows.adopted_at
from stimuli
left join ego_windows on stimuli.user_id = ego_windows.user_id and stimuli.topic = ego_windows.topic
where ego_windows.adopted_at is null or stimuli.posted_at >= ego_windows.adopted_at
