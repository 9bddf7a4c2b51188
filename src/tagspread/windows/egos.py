"""Everything after the adoptions needs at least one ego whose feed and posts are both known."""

from tagspread.errors import InputError
from tagspread.warehouse.database import Database


def require_follows(db: Database) -> None:
    """Refuse a study that has posts but no follows."""
    if not db.count("follows"):
        raise InputError(
            "The study has no follows, so nobody's feed is known. Give --follows PATH,"
            " or stop at the posts with --until adoptions."
        )


def require_feeds(db: Database) -> None:
    """Refuse a study in which no ego has a post. `db` needs `follows`, `egos` and `users`."""
    require_follows(db)
    if not db.fetch("windows/posting_egos").num_rows:
        raise InputError(
            "No user whose followees are listed has any post, so no adoption has a known feed."
            " Check that the follows list whom the posts' authors follow."
        )
