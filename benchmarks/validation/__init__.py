"""The posterior on planted worlds, where the truth is known."""
