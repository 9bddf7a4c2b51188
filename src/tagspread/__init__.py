"""Why people took up a hashtag, and through whom it travelled."""
