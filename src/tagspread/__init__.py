"""Why people took up a hashtag, and through whom it travelled."""

from tagspread.warehouse.reading import Study, open_study

__all__ = ["Study", "open_study"]
