import json
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from threading import Thread
from typing import Any, NamedTuple

import pytest
import spacy

from spacy_hmm_tagger import load

uvicorn = pytest.importorskip("uvicorn")
pytest.importorskip("starlette")


class Answer(NamedTuple):
    status: int
    body: Any
    headers: Any


class Site(NamedTuple):
    port: int
    stop: Any

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def send(self, method, path, body=None, **headers):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            data = response.read()
        is_json = response.headers["Content-Type"] == "application/json"
        return Answer(response.status, json.loads(data) if is_json else data, response.headers)

    def annotate(self, text, **fields):
        return self.send("POST", "/api/annotate", json.dumps({"text": text, **fields}))

    def view(self, text, **fields):
        return self.send("POST", "/api/view", json.dumps({"text": text, **fields}))


@pytest.fixture(scope="module")
def start():
    """Serves pipelines by name, in a thread: start(en=nlp) -> Site."""
    from spacy_hmm_tagger.web.app import create_app

    def start(port=0, installed=False, **pipelines):
        app = create_app(pipelines, installed=installed)
        listener = stack.enter_context(socket.create_server(("127.0.0.1", port)))
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
        thread = Thread(target=server.run, args=([listener],))
        thread.start()

        def stop():
            server.should_exit = True
            thread.join()

        stack.callback(stop)
        return Site(listener.getsockname()[1], stop)

    with ExitStack() as stack:
        yield start


def toy_pipeline():
    """Takes "left" for an adjective, and has entities and categories with markup in a label."""
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    sentence = list(zip("The old ferry left a wake .".split(), "DT JJ NN JJ DT NN .".split()))
    nlp.add_pipe("hmm_tagger").fit([sentence] * 20)
    nlp.add_pipe("regex_chunker", config={"grammar": "NP: {<DT>?<JJ>*<NN><JJ>?}"})
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "<i>SHIP</i>", "pattern": "old ferry"}])
    docs = [nlp.make_doc("ferry wake"), nlp.make_doc("train rails")]
    docs[0].cats, docs[1].cats = {"<b>sea</b>": 1, "land": 0}, {"<b>sea</b>": 0, "land": 1}
    nlp.add_pipe("naive_bayes_textcat").fit(docs)
    return nlp


@pytest.fixture(scope="module")
def site(start):
    return start(en=load("en"), toy=toy_pipeline(), blank=spacy.blank("xx"))


@pytest.fixture
def visit(browser):
    """Opens a site's page: visit(site) -> Page. An error in one of its scripts fails the test."""

    def visit(site):
        page.goto(site.url)
        page.wait_for_selector("#sheet[aria-busy=false]")
        return page

    errors = []
    with browser.new_page() as page:
        page.on("pageerror", lambda error: errors.append(error))
        yield visit
    assert not errors
