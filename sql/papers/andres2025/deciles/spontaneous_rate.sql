-- Experiment 3's estimate of r over the whole study: adoptions with no infected followee, per step
-- spent susceptible. The steps are the window's posts and the adoption itself.
select
    count(*) as windows,
    coalesce(count(*) filter (infected_count = 0) / sum(window_posts + 1), 0) as spontaneous_rate
from ego_windows
where stimuli_total > 0 or not is_repost
