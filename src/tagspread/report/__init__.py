"""`report.html`: one page on which to look at a hashtag and understand it."""
