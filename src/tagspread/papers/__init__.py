"""Replications of the two papers behind tagspread. No stage of a study imports them."""
