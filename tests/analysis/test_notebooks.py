import json
import pickle
import re

import nbformat
import pytest
from IPython.lib.pretty import pretty
from nbclient import NotebookClient

from spacy_hmm_tagger.analysis.explain import explain_text, hmm_probabilities
from spacy_hmm_tagger.analysis.stats import Stats
from spacy_hmm_tagger.workflows.crossval import crossval
from spacy_hmm_tagger.workflows.evaluate import compare
from spacy_hmm_tagger.workflows.tagged_corpus import read_tagged

HOST = """<h2>a</h2><p class="note card">b</p><mark>c</mark><details><summary>d</summary></details>
<figure><figcaption>e</figcaption><table class="list"><tr><th>f<td>g</table></figure>"""
STYLES = """all => all.map(e => {
    const style = getComputedStyle(e);
    return [...style].filter(name => !/size|height|origin/.test(name) || name == "font-size")
        .map(name => style.getPropertyValue(name)).join();
})"""


@pytest.fixture(scope="module")
def results(english, sample):
    stats = Stats(read_tagged(sample / "train.conllu"))
    evaluations = compare([english, english], sample / "dev.conllu")
    folds = crossval(sample / "dev.conllu", components=["hmm_tagger"], folds=2, curve=True)
    return {
        "Viterbi trellis": explain_text(english, "They can <i>fish</i> by the old mill. " * 100),
        "Transition probabilities": hmm_probabilities(english.get_pipe("hmm_tagger").learnt),
        "Comparison": evaluations,
        "confusion matrix": evaluations[0],
        "Learning curves": folds,
        "Spread": folds[0],
        "distinct words": stats,
        "Commonest words": stats.words(),
        "Used like": stats.about_word("the", 5),
    }


def test_results_are_small_as_text_and_as_html(results):
    for title, result in results.items():
        assert max(len(repr(result)), len(pretty(result))) < 600, title
        html = result._repr_html_()
        assert title in html and len(html) < 100_000, title
        assert not re.search("<(script|i|html|body)[ >]| id=", html), title


def test_results_are_still_lists_tuples_and_dicts(results):
    grids, hmm, words = map(
        results.get, ["Viterbi trellis", "Transition probabilities", "Commonest words"]
    )
    assert isinstance(grids, list) and grids[1].title == "hmm_tagger: alternatives"
    assert pickle.loads(pickle.dumps(grids)) == grids
    assert isinstance(results["Learning curves"], list) and isinstance(results["Comparison"], list)
    assert isinstance(hmm, tuple) and len(hmm) == 4
    assert json.loads(json.dumps(words)) == words and str(words) == str(dict(words))


def test_the_styles_apply_inside_a_result_and_nowhere_else(page, results):
    def host_styles(html):
        page.set_content(f"<!doctype html><div id=host>{HOST}</div>{html}")
        return page.locator("html, body, #host *").evaluate_all(STYLES)

    assert host_styles("") == host_styles("".join(r._repr_html_() for r in results.values()))
    card = page.locator(".spacy-hmm-tagger .card").first
    assert card.evaluate("e => getComputedStyle(e).borderRadius") == "10px"


def test_the_example_notebook_runs_and_its_sums_agree_with_the_models(sample):
    folder = sample.parent / "examples"
    notebook = nbformat.read(folder / "classical_methods.ipynb", 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    printed = "".join(output.get("text", "") for output in outputs)
    shown = "".join(output.data["text/html"] for output in outputs if "data" in output)
    total = re.search(r"^end -(\S+)", printed, re.MULTILINE)[1]
    assert re.search(f">end</text><text[^>]*>−{total}<", shown)
    assert re.search(r"By hand: (\S+)\nThe model: \1\n", printed)
    first, second = map(float, re.findall(r"grammar: F1 (\S+)%", printed))
    assert second > first + 10
