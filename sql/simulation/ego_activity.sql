-- One row per ego who informs the scope's calibration: their usual degree and their posting rate.
select
    median(degree) as degree,
    any_value(weekly_posts) as weekly_posts
from calibration_windows
where scope = $scope
group by user_id
order by user_id
