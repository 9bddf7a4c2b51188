"""One SELECT per file, in a folder for each stage."""
