import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

PROJECT = Path(__file__).parents[1]
SOURCE = PROJECT / "src" / "tagspread"
OUTSIDE_SRC = ("assets", "dagster_project", "sql")
LAYERS = {"cli": 3, "__main__.py": 3, "dagster_project": 2, "assets": 1}


def source_files():
    """Each file of the package, by its path in the installed package."""
    inside = {p.relative_to(SOURCE): p for p in SOURCE.rglob("*")}
    outside = {
        p.relative_to(PROJECT): p for name in OUTSIDE_SRC for p in (PROJECT / name).rglob("*")
    }
    files = inside | outside
    return {
        name: path
        for name, path in files.items()
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }


def test_wheel_holds_the_whole_package_and_takes_one_top_level_name(tmp_path):
    for name in ("src", *OUTSIDE_SRC):
        shutil.copytree(PROJECT / name, tmp_path / name, symlinks=True)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(PROJECT / name, tmp_path)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True, capture_output=True)
    [wheel] = tmp_path.glob("dist/*.whl")
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert packed == {f"tagspread/{name}" for name in source_files()}


def test_imports_run_one_way_and_the_library_has_no_dagster():
    for name, path in source_files().items():
        if path.suffix == ".py":
            layer, text = LAYERS.get(name.parts[0], 0), path.read_text()
            imported = re.findall(r"^\s*(?:from|import) tagspread\.(\w+)", text, re.MULTILINE)
            assert all(LAYERS.get(package, 0) <= layer for package in imported), name
            assert layer in (1, 2) or not re.search(
                r"^\s*(from|import) dagster\b", text, re.MULTILINE
            ), name
