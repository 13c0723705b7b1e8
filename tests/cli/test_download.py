"""`download`, against a server on loopback that holds a small made-up treebank."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

from spacy_hmm_tagger import InputError, load
from spacy_hmm_tagger.workflows import catalogue
from spacy_hmm_tagger.workflows.download import download


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.paths.append(self.path)
        fault = server.faults.pop(0) if server.faults else None
        content = server.content(self.path)
        if isinstance(fault, int):
            return self.send_error(fault)
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if fault == "stall":
            server.stalled.set()
            server.finished.wait(60)
        elif fault == "wrong":
            self.wfile.write(content.replace(b"\tNOUN\t", b"\tVERB\t", 1))
        else:
            self.wfile.write(content[: len(content) // 2] if fault == "cut" else content)

    def log_message(self, *_):
        pass


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SPACY_HMM_TAGGER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr("spacy_hmm_tagger.workflows.fetching._PAUSES", (0, 0))
    return tmp_path / "home"


@pytest.fixture
def server(home, sample, monkeypatch):
    content = (sample / "dev.conllu").read_bytes()
    blob = sha1(b"blob %d\0" % len(content) + content).hexdigest()
    for code in "ar", "cop":
        treebank = catalogue.treebanks()[code]
        files = {part: (file, blob) for part, (file, _) in treebank.files.items()}
        monkeypatch.setitem(catalogue.treebanks(), code, treebank._replace(files=files))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.content, server.paths, server.faults = lambda _: content, [], []
        server.stalled, server.finished = Event(), Event()
        server.url = f"http://127.0.0.1:{server.server_port}/"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.finished.set()
        server.shutdown()


def contents(home):
    paths = (path for path in home.rglob("*") if path.suffix != ".lock")
    return {path: path.is_file() and path.read_bytes() for path in paths}


def test_a_language_is_installed_and_then_works_offline(run, server, home):
    status, out, _ = run("download", "ar", "--mirror", server.url)
    assert status == 0
    for said in "UPOS", "CC BY-NC-SA 3.0", "no commercial use", "UD_Arabic-PADT":
        assert said in out
    treebank = catalogue.treebanks()["ar"]
    assert server.paths[0] == f"/{treebank.repository}/{treebank.commit}/ar_padt-ud-train.conllu"
    server.paths.clear()
    nlp = load("ar", exclude="lookup_lemmatizer")
    assert (nlp.lang, nlp.meta["license"]) == ("ar", "CC BY-NC-SA 3.0")
    assert "UD_Arabic-PADT" in nlp.meta["sources"][0]["author"]
    assert "hmm_tagger" in nlp.pipe_names and "lookup_lemmatizer" not in nlp.component_names
    assert run("tag", "--model", "ar", "--to", "tagged", stdin="The city").out.startswith("The/DT")
    (row,) = [line for line in run("download", "--list").out.splitlines() if "223,881" in line]
    assert row.split()[-1] == "ar"
    assert not server.paths


def test_full_has_the_crf_and_a_language_that_spacy_lacks_is_xx(run, server):
    status, out, _ = run("download", "cop_full", "--mirror", server.url)
    assert status == 0 and "commercial" not in out
    nlp = load("cop_full")
    assert "crf_tagger" in nlp.pipe_names and nlp.lang in ("xx", "mul")
    with pytest.raises(InputError, match=r"Run: spacy-hmm-tagger download cop$"):
        load("cop")


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ([None, 404], "answered 404"),
        (["cut"] * 3, "was cut"),
        ([None, None, "wrong"], "checksum is wrong"),
    ],
)
def test_a_failure_installs_nothing_and_keeps_what_was_there(run, server, home, faults, cause):
    def fail():
        server.faults[:] = faults
        status, _, err = run("download", "ar", "--mirror", server.url)
        assert status == 1 and cause in err

    fail()
    assert not contents(home)
    download("ar", mirror=server.url)
    before = contents(home)
    fail()
    assert contents(home) == before


def test_a_passing_fault_is_tried_again(server):
    server.faults[:] = ["cut", 503]
    assert download("ar", mirror=server.url).scores["pos_acc"] > 0.8


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_download_keeps_the_earlier_pipeline(server, home, stop):
    download("ar", mirror=server.url)
    before = contents(home)
    server.faults[:] = ["stall"]
    command = [sys.executable, "-m", "spacy_hmm_tagger", "download", "ar", "--mirror", server.url]
    # A job that a shell runs in the background would pass on its deafness to Ctrl-C.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=listen) as process:
        assert server.stalled.wait(60)
        process.send_signal(stop)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode
    if stop == signal.SIGKILL:  # the next download clears its hidden folder
        assert before.items() <= contents(home).items()
        download("ar", mirror=server.url)
    assert contents(home).keys() == before.keys()


def test_two_downloads_take_turns(server, home):
    notes = []
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: download("ar", mirror=server.url, note=notes.append), range(2)))
    assert "Waiting for another download of ar." in notes
    assert load("ar")("The city")[0].tag_ == "DT"
    assert [path.name for path in home.iterdir() if path.is_dir()] == ["ar"]


def test_what_needs_no_download(run, home):
    status, out, _ = run("download", "en")
    assert status == 0 and "English is bundled" in out
    status, _, err = run("download", "../tlh")
    assert status == 1 and "--list" in err
    assert run("download").status == 2
    assert "spacy-hmm-tagger download de" in run("tag", "--model", "de", stdin="Hallo").err
    assert len(catalogue.treebanks()) == 85 and not home.exists()


def test_the_catalogue_names_the_real_welsh_files(server, data):
    server.content = lambda path: (data / "treebanks" / path[1:]).read_bytes()
    assert download("cy", mirror=server.url).scores["pos_acc"] > 0.9


def test_a_languages_name_gets_its_code(run, home):
    status, _, err = run("download", "Welsh")
    assert status == 1 and "cy for Welsh" in err
    assert "nb_full for Norwegian Bokmaal or nn_full" in run("download", "norwegian_full").err
