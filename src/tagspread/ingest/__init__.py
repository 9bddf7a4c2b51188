"""From the files that collectors write to tables of posts, hashtags and follows.

`discovery` lists the files. `parsing` recognises each and turns its records into *items*, which
`cache` keeps. `merging` makes the tables from all items.
"""
