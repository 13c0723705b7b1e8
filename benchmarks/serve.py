"""The latency of `serve`, as a client sees it; with --memory, its memory over new words.

With --typing, how long the page takes over each key in a long text. That needs Playwright and
Chromium.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import count, islice, product
from statistics import median, quantiles
from string import ascii_lowercase
from time import perf_counter

import psutil
from common import data_folder, header, row

N_CLIENTS = 8
NEW_WORDS_PER_REQUEST = 10
LONG_TEXT = 49_000
# Notes how long each key waits for the next frame, and the longest time between two frames.
TIMERS = """() => {
    Object.assign(window, {waits: [], stall: 0});
    addEventListener("keydown", ({timeStamp}) =>
        requestAnimationFrame(() => setTimeout(() => waits.push(performance.now() - timeStamp))));
    const frame = (last) => requestAnimationFrame(() => {
        stall = Math.max(stall, performance.now() - last);
        frame(performance.now());
    });
    frame(performance.now());
}"""


@contextmanager
def running(models):
    """A server of its own, as (process, port)."""
    command = [sys.executable, "-m", "spacy_hmm_tagger", "serve", *models, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r":(\d+)", server.stdout.readline())
            if not address:
                sys.exit("The server did not start.")
            yield psutil.Process(server.pid), int(address[1])
        finally:
            server.terminate()


def ask(port, texts, model=None):
    """Each text's answer and its seconds, over one connection."""
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        for text in texts:
            body = json.dumps({"text": text, "model": model}).encode()
            start = perf_counter()
            connection.request("POST", "/api/annotate", body)
            response = connection.getresponse()
            answer = response.read()
            assert response.status == 200, answer
            yield answer, perf_counter() - start


def sentences(part):
    lines = (data_folder() / "ud-english-ewt" / f"{part}.conllu").read_text("utf-8").splitlines()
    return [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]


def passages(part, n_words):
    words = " ".join(sentences(part)).split()
    return [" ".join(words[i : i + n_words]) for i in range(0, len(words) - n_words, n_words)]


def latency(port, models):
    # No text is sent twice, and the large ones come last, so as not to warm the caches.
    requests = {
        "200 words": passages("test", 200),
        "One sentence": sentences("dev")[:500],
        "50,000 words": passages("train", 50_000),
    }
    header("Model", "Request", "Requests", "Median, ms", "95th percentile, ms")
    for model, (name, texts) in product(models, requests.items()):
        times = [1000 * time for _, time in ask(port, texts, model)]
        slow = f"{quantiles(times, n=20)[-1]:.1f}" if len(times) >= 20 else "-"
        row(model, name, len(times), f"{median(times):.1f}", slow)


def agreement(port):
    texts = passages("dev", 200)

    def answers(_=None):
        return [answer for answer, _ in ask(port, texts)]

    with ThreadPoolExecutor(N_CLIENTS) as clients:
        together = list(clients.map(answers, range(N_CLIENTS)))
    header("Clients at once", "Requests", "Same answers as one client")
    row(N_CLIENTS, N_CLIENTS * len(texts), "yes" if together == [answers()] * N_CLIENTS else "NO")


def memory(server, port, model, n_requests):
    words = map("".join, product(ascii_lowercase, repeat=7))
    texts = (" ".join(word[::-1] for word in islice(words, NEW_WORDS_PER_REQUEST)) for _ in count())
    step = n_requests // 10
    header(f"Requests of {NEW_WORDS_PER_REQUEST} new words, {model}", "Peak MB", "Slowest, ms")
    for done in range(step, n_requests + 1, step):
        peak = slowest = 0
        for _, time in ask(port, islice(texts, step), model):
            peak, slowest = max(peak, server.memory_info().rss), max(slowest, time)
        row(f"{done - step + 1:,} to {done:,}", f"{peak / 1e6:.0f}", f"{1000 * slowest:.0f}")


def typing(port):
    from playwright.sync_api import sync_playwright

    prose = " ".join(sentences("dev"))
    texts = {"Sentences": prose, "No full stop": re.sub(r"[^a-z ]", "", prose.lower())}
    header(f"{LONG_TEXT:,} characters", "Key to frame, median ms", "Worst", "Longest stall, ms")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, text in texts.items():
            with browser.new_page() as page:
                page.set_default_timeout(100_000)
                page.goto(f"http://127.0.0.1:{port}")
                page.wait_for_selector("#sheet[aria-busy=false]")
                page.fill("#text", text[:LONG_TEXT])
                page.wait_for_selector("#sheet[aria-busy=false]")
                page.evaluate(TIMERS)
                page.keyboard.type(" and the owls flew", delay=120)
                page.wait_for_selector("#sheet[aria-busy=false]")
                waits, stall = page.evaluate("[waits, stall]")
            row(name, f"{median(waits):.0f}", f"{max(waits):.0f}", f"{stall:.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", help="by default, the bundled HMM and CRF")
    parser.add_argument("--memory", type=int, nargs="?", const=100_000, metavar="N_REQUESTS")
    parser.add_argument("--typing", action="store_true")
    args = parser.parse_args()
    models = args.models or ["HMM", "CRF"]
    with running(args.models) as (server, port):
        if args.memory:
            memory(server, port, models[0], args.memory)
        elif args.typing:
            typing(port)
        else:
            latency(port, models)
            agreement(port)


if __name__ == "__main__":
    main()
