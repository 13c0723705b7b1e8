import json
import re
import signal
import socket
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from spacy_hmm_tagger.cli import main


def refusal(capsys, *args):
    with pytest.raises(SystemExit) as stop:
        main(["serve", *map(str, args)])
    assert stop.value.code == 1
    return capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_the_command_serves_until_interrupted():
    command = [sys.executable, "-m", "spacy_hmm_tagger", "serve", "en", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline().decode())[0]
            direct = build_opener(ProxyHandler({}))
            with direct.open(f"{url}/api/annotate", b'{"text": "Owls hunt"}') as response:
                assert [t["lemma"] for t in json.load(response)["tokens"]] == ["owl", "hunt"]
            server.send_signal(signal.SIGINT)
            printed, complaints = server.communicate(timeout=30)
            assert not printed and not re.sub(rb".*compiling its kernels.*\n", b"", complaints)
            assert server.returncode == 0
        finally:
            server.kill()


def test_a_port_in_use(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is already in use" in refusal(capsys, "--port", port)


def test_a_port_out_of_range(capsys):
    assert "from 0 to 65535" in refusal(capsys, "--port", 70000)


def test_a_missing_model(capsys, tmp_path):
    assert "neither a pipeline's folder" in refusal(capsys, tmp_path / "none", "--port", 0)


@pytest.mark.parametrize("package", ["starlette", "uvicorn"])
def test_a_missing_extra(capsys, monkeypatch, package):
    monkeypatch.setitem(sys.modules, package, None)
    assert "[serve]" in refusal(capsys, "--port", 0)
