"""A small invented network whose hashtags spread by known mechanisms."""
