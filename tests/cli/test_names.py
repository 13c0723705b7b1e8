import pytest

CLEAN = "Ann and Bob Lee,Ann Lee\nJOSÉ & EVA RUIZ,JOSÉ RUIZ\n"


def names(run, tmp_path, content, *options, name="couples.txt"):
    file = tmp_path / name
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return run("names", file, *options)


@pytest.mark.parametrize(
    "content",
    [
        "Ann and Bob Lee\nJOSÉ & EVA RUIZ\n",
        "\ufeffAnn and Bob Lee \r\n\r\n  \r\nJOSÉ & EVA RUIZ",
    ],
)
@pytest.mark.parametrize("name", ["couples.txt", "couples.csv"])
def test_each_line_comes_back_with_the_full_name(run, tmp_path, content, name):
    assert names(run, tmp_path, content, name=name) == (0, CLEAN, "")


def test_standard_input_and_other_encodings(run, tmp_path):
    text = "Ann and Bob Lee\nJOSÉ & EVA RUIZ\n"
    assert run("names", "-", stdin=text).out == CLEAN
    assert names(run, tmp_path, text.encode("utf-16"), "--encoding", "utf-16").out == CLEAN


def test_a_line_that_is_not_two_names_is_kept_and_reported(run, tmp_path):
    status, out, err = names(run, tmp_path, "Ann and Bob Lee\n\nJohn Smith\n")
    assert (status, out) == (0, "Ann and Bob Lee,Ann Lee\nJohn Smith,\n")
    assert "couples.txt, line 3: 'John Smith' is not two names" in err


def test_commas_are_quoted_and_formulas_stay_text(run, tmp_path):
    out = names(run, tmp_path, "Al Lee, Jr. and Jo Day\n=1+1\n").out
    assert out == '"Al Lee, Jr. and Jo Day","Al Lee, Jr."\n\'=1+1,\n'


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
def test_a_table_keeps_its_other_cells(run, tmp_path, separator):
    table = '7|"Al Lee, Jr. and Jo Day"|"1 Elm St\nSalem"\n||\n8|Ann and Bob Lee|\n'
    out = names(run, tmp_path, table.replace("|", separator), name="couples.csv").out
    assert out == (
        '"Al Lee, Jr. and Jo Day","Al Lee, Jr.",7,"1 Elm St\nSalem"\nAnn and Bob Lee,Ann Lee,8,\n'
    )


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", [], "holds no couples"),
        ("Ann and Bob Lee\nJOSÉ".encode("cp1252"), [], "line 2: this is not utf-8"),
        ("Ann and Bob Lee", ["--encoding", "klingon"], "klingon"),
        ('Ann and Bob Lee,1\n"Al and Jo Day,2\n', [], "line 2: a quote opens"),
    ],
)
def test_bad_input_ends_with_one_message(run, tmp_path, content, options, message):
    status, _, err = names(run, tmp_path, content, *options)
    assert status == 1
    assert message in err


def test_stray_quotes_in_tsv_swallow_no_couples(run, tmp_path):
    table = 'Ann and Bob Lee\t"tall\nAl and Jo Day\t6 ft 2"\n'
    out = names(run, tmp_path, table, name="couples.tsv").out
    assert [line.split(",")[1] for line in out.splitlines()] == ["Ann Lee", "Al Day"]


def test_a_missing_file_is_named(run, tmp_path):
    status, _, err = run("names", tmp_path / "absent.txt")
    assert status == 1
    assert "absent.txt" in err
