import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

PROJECT = Path(__file__).parents[1]
SOURCE = PROJECT / "src" / "tagspread"
OUTSIDE_SRC = ("assets", "dagster_project", "sql")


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


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "squares.py").write_text(
        "from tagspread.compiled import kernel\n@kernel\ndef square(x):\n    return x * x\n"
    )
    # A file stands where each of numba's folders would be made, which stops even root.
    (blocked := tmp_path / "__pycache__").touch()
    places = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(blocked))
    command = [sys.executable, "-c", "import squares; print(squares.square(3))"]
    assert subprocess.check_output(command, cwd=tmp_path, env=os.environ | places) == b"9\n"
