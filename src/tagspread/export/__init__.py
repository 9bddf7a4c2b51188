"""A study's results as files that stand alone, with or without pseudonyms."""
