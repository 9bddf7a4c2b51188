"""From the files that collectors write to tables of posts, hashtags and follows.

`discovery` lists the files. `recognition` tells the format of each, and for a table `columns` tells
which column holds what. `parsing` turns their records into *items*: posts, follows, accounts,
notices and rejects in one shape, which `cache` keeps between runs. `merging` makes the study's
tables from the items of all files.
"""
