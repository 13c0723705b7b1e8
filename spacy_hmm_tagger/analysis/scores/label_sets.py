"""Notices a corpus whose labels are not the pipeline's, where a score would only mislead."""

from spacy.language import Language

from .outcomes import Outcomes

# Tag sets share names such as NN, so some overlap proves nothing. Brown's tags against Penn's:
# a third of the corpus's words have tags that the model lacks.
_MAX_FOREIGN_GOLD = 0.2
_MAX_FOREIGN_GIVEN = 0.1
# Schemes share types such as ORG and LOC, so PER alone may show that they differ.
_MAX_FOREIGN_ENTITIES = 0.1
_SHOWN = 5


def label_mismatch(task: Outcomes, nlp: Language) -> str | None:
    """A message if the corpus and the pipeline use different labels for this task."""
    if task.key == "pos" or not task.layer.has_label_set:  # UPOS is the same everywhere
        return None
    counts = task.counts()
    only_gold, gold_share = _foreign_gold(task, nlp)
    only_given = {label: given for label, (_, given, gold) in counts.items() if not gold}
    given_share = sum(only_given.values()) / max(sum(given for _, given, _ in counts.values()), 1)
    if task.layer.kind == "words":
        differs = gold_share > _MAX_FOREIGN_GOLD and given_share > _MAX_FOREIGN_GIVEN
    else:  # a chunker may well find only some of the corpus's types
        differs = gold_share == given_share == 1
    if not differs:
        return None
    kind = "tag" if task.layer.kind == "words" else "label"
    return (
        f"The corpus has another {kind} set than the model: "
        f"{gold_share:.0%} of its {task.title.lower()} are unknown to the model "
        f"({_commonest(only_gold)}), which gives others ({_commonest(only_given)})."
    )


def lacking_types(task: Outcomes, nlp: Language) -> str | None:
    """A message if many of the corpus's entities have types that the pipeline cannot give."""
    if task.layer.kind != "entities":
        return None
    only_gold, share = _foreign_gold(task, nlp)
    if share <= _MAX_FOREIGN_ENTITIES:
        return None
    only_given = {label: given for label, (_, given, gold) in task.counts().items() if not gold}
    others = f", and it gives types that the corpus lacks ({_commonest(only_given)})"
    return (
        f"{share:.0%} of the corpus's entities have types that the model lacks "
        f"({_commonest(only_gold)}){others if only_given else ''}. All these count as errors."
    )


def _foreign_gold(task: Outcomes, nlp: Language) -> tuple[dict[str, int], float]:
    """The counts of the gold labels that the pipeline lacks, and their share of the gold."""
    counts = task.counts()
    own = {label for labels in nlp.pipe_labels.values() for label in labels}
    foreign = {
        label: gold for label, (_, given, gold) in counts.items() if not given and label not in own
    }
    return foreign, sum(foreign.values()) / max(sum(gold for *_, gold in counts.values()), 1)


def _commonest(counts: dict[str, int]) -> str:
    return ", ".join(sorted(counts, key=lambda label: -counts[label])[:_SHOWN])
