"""Forests on disk, in the skops format, which unlike a pickle runs no code when it is loaded."""

import warnings
import zipfile
from pathlib import Path

import skops.io
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import InconsistentVersionWarning


def save_forest(forest: RandomForestClassifier, path: Path) -> None:
    skops.io.dump(forest, path, compression=zipfile.ZIP_DEFLATED, compresslevel=1)


def load_forest(path: Path) -> RandomForestClassifier | None:
    """The stored forest, or None if the installed libraries cannot be relied on to restore it."""
    try:
        with warnings.catch_warnings(action="error", category=InconsistentVersionWarning):
            return skops.io.load(path, trusted=["sklearn.tree._tree.Tree"])
    # Another version of skops or scikit-learn can fail in any way, and the cure is the same.
    except Exception:
        return None
