-- One row per input file behind the results that are being published.
select distinct
    $run_id as run_id,
    path,
    sha256
from input_files
