"""Collecting timelines and follows from Bluesky, by a snowball sample from a few accounts."""

# The folder in a study that holds the raw files. They are only added to, but for erasures.
COLLECTION_FOLDER = "bluesky-collection"
