"""The naive join, and a comparison with it."""

from pathlib import Path

from tagspread.windows.tables import MOST_LISTED_STIMULI

NAIVE = Path(__file__).with_name("naive_windows.sql").read_text()
COLUMNS = """
    user_id, topic, degree, infected_count, infected_share, stimuli_total, stimuli_mean,
    stimuli_std::float, since_first, since_last, window_posts,
    if(stimuli_total <= $most_listed, stimuli_checksum, null)
"""
DIFFERENCES = f"""
    with
    checksums as (
        select user_id, topic, sum(hash(post_id, event_time::integer)) as checksum
        from stimuli group by all
    ),
    with_checksums as (
        select *, coalesce(checksum, 0) as stimuli_checksum
        from ego_windows left join checksums using (user_id, topic)
    ),
    fast as (select {COLUMNS} from with_checksums),
    slow as (select {COLUMNS} from naive_windows)
    (from fast except all from slow) union all (from slow except all from fast)
"""


def build_naive_windows(connection, days):
    connection.execute(
        f"create temp table naive_windows as {NAIVE}", {"window_us": round(days * 86_400e6)}
    )


def differences(connection, most_listed=MOST_LISTED_STIMULI):
    """Rows on which `ego_windows` and `stimuli` disagree with the naive join."""
    return connection.execute(DIFFERENCES, {"most_listed": most_listed}).fetchall()
