-- One row: the run that is publishing now.
select
    $run_id as run_id,
    $published_at as published_at,
    $steps as steps,
    $seed as seed,
    $settings as settings,
    $versions as versions
