import re
from pathlib import Path

import pytest
from spacy.util import load_config, load_model_from_config

from spacy_hmm_tagger.errors import InputError
from tools.textbook import (
    CONFIGS,
    RECIPES,
    falls_short,
    run_recipes,
    table_row,
)

PROJECT = Path(__file__).parents[2]


def test_each_config_is_a_recipe_and_makes_a_pipeline():
    paths = list((PROJECT / CONFIGS).iterdir())
    assert {path.stem for path in paths} == {recipe.config for recipe in RECIPES}
    for path in paths:
        assert load_model_from_config(load_config(path), auto_fill=True).pipe_names


def test_recipes_reach_the_published_figures_and_the_docs_agree(data):
    quick = [r for r in RECIPES if not r.title.startswith(("Brown-12", "Hotel", "Italian"))]
    page = (PROJECT / "docs" / "textbook.md").read_text("utf-8")
    for recipe, figures in run_recipes(data, quick, PROJECT / CONFIGS):
        assert not falls_short(recipe, figures)
        # A near tie may go either way on another processor.
        start = table_row(recipe, figures).rsplit("|", 2)[0]
        shown = re.search(rf"{re.escape(start)}\|(.*)\|", page)[1].split("/")
        assert list(map(float, shown)) == pytest.approx(figures, abs=0.03)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"--vars\.data"):
        next(run_recipes(tmp_path / "data", configs=PROJECT / CONFIGS))
    with pytest.raises(InputError, match=r"project\.yml"):
        next(run_recipes(tmp_path, configs=tmp_path / "configs"))
