from pathlib import Path

DEV = Path(__file__).parents[2] / "corpus" / "dev.conllu"


def test_a_round_trip_through_docbin_keeps_the_annotation(run, tmp_path):
    assert run("convert", DEV, tmp_path / "dev.spacy").status == 0
    direct = run("convert", DEV, "-").out
    assert "3\tannounced\tannounce\tVERB\tVBD" in direct
    assert run("convert", tmp_path / "dev.spacy", "-").out == direct


def test_lang_decides_which_multiword_tokens_are_split(run):
    rows = ["1-2 don't _ _ _", "1 do do AUX VB", "2 n't not PART RB"]
    text = "".join("\t".join([*row.split(), *"_____"]) + "\n" for row in rows)
    convert = ("convert", "-", "-", "--to", "tagged")
    assert run(*convert, stdin=text).out == "do/VB n't/RB\n"
    assert run(*convert, "--lang", "de", stdin=text).out == "don't/VB\n"


def test_the_input_is_never_overwritten(run, tmp_path):
    file = tmp_path / "a.txt"
    file.write_text("Rain/NN fell/VBD\n")
    result = run("convert", file, file)
    assert result.status == 1 and "input too" in result.err
    assert file.read_text() == "Rain/NN fell/VBD\n"


def test_a_missing_file_gets_one_line_and_no_output(run, tmp_path):
    result = run("convert", tmp_path / "none.conllu", tmp_path / "out.spacy")
    assert result.status == 1
    assert result.err.count("\n") == 1 and "none.conllu" in result.err
    assert not any(tmp_path.iterdir())


def test_exact_words_splits_multiword_tokens_as_train_does(run):
    rows = ["1-2 del _ _ _", "1 de de ADP P", "2 el el DET D"]
    text = "".join("\t".join([*row.split(), *"_____"]) + "\n" for row in rows)
    convert = ("convert", "-", "-", "--to", "tagged", "--lang", "ca")
    assert len(run(*convert, stdin=text).out.split()) == 2
    assert run(*convert, "--exact-words", stdin=text).out.startswith("del/")
    assert (DEV.parents[1] / "project.yml").read_text().count("--exact-words") == 2
