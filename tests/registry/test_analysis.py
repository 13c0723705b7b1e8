"""What `nlp.analyze_pipes()` says of our components."""

import pytest
import spacy

from spacy_hmm_tagger import InputError, load


@pytest.mark.parametrize("factory", ["regex_chunker", "crf_chunker", "merge_chunks"])
def test_a_component_that_cannot_run_alone_is_a_problem(factory, gold_for):
    nlp = spacy.blank("en")
    component = nlp.add_pipe(factory)
    if hasattr(component, "fit"):
        component.fit(gold_for(factory, nlp))
    assert nlp.analyze_pipes()["problems"][factory]
    with pytest.raises(InputError, match="ahead of it"):
        nlp("The old ferry left.")


def test_a_whole_pipeline_has_no_problem_and_only_the_merger_retokenizes():
    nlp = load("en")
    for factory in ("crf_chunker", "crf_ner", "merge_chunks"):
        nlp.add_pipe(factory)
    analysis = nlp.analyze_pipes()
    assert not any(analysis["problems"].values())
    summary = analysis["summary"]
    assert [name for name in summary if summary[name]["retokenizes"]] == ["merge_chunks"]
