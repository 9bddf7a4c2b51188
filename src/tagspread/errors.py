"""Errors that are the user's to fix. The command line shows them as one line, with no traceback."""


class TagspreadError(Exception):
    """Says what is wrong, where, and what to do about it."""

    exit_code = 1


class InputError(TagspreadError, ValueError):
    """A file, setting or argument that cannot be used as it is."""

    exit_code = 2


class StudyBusyError(TagspreadError):
    """Another run is writing to the study."""

    exit_code = 3
