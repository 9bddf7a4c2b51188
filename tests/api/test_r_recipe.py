import shutil
import subprocess

import pytest

from tagspread import open_study
from tests.manual.pages import ROOT, blocks


def test_manuals_recipe_reads_the_demo_in_r(request):
    if not shutil.which("Rscript") or subprocess.call(["Rscript", "-e", "library(duckdb)"]):
        pytest.skip("R with its duckdb package is not installed")
    study = request.getfixturevalue("demo_study")
    [recipe] = [block.text for block in blocks(ROOT / "docs/python.md") if block.language == "r"]
    recipe = (
        recipe.replace("demo/", f"{study.name}/") + "cat(nrow(walkout), class(walkout$user_id))"
    )
    shown = subprocess.check_output(["Rscript", "-"], input=recipe, cwd=study.parent, text=True)
    adopters = open_study(study).sql("from classifications where topic = 'walkout'").num_rows
    assert shown.endswith(f"{adopters} character")
