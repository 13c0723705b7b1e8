import pytest

BODY = b'{"text": "Rain fell."}'
API = "/api/annotate"


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "127.0.0.1.x:80", ""])
@pytest.mark.parametrize(("method", "path"), [("GET", "/"), ("POST", API)])
def test_other_host_names_are_refused(site, host, method, path):
    status, body, _ = site.send(method, path, BODY, Host=host)
    assert status == 403 and "host names" in body["error"]


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://127.0.0.1:1"])
def test_other_origins_are_refused(site, origin):
    status, _, headers = site.send("POST", API, BODY, Origin=origin)
    assert status == 403 and "Access-Control-Allow-Origin" not in headers


@pytest.mark.parametrize("host", ["localhost:9000", "127.0.0.1"])
def test_its_own_page_is_answered_through_any_port(site, host):
    assert site.send("POST", API, BODY, Host=host, Origin=f"http://{host}").status == 200


def test_the_page_may_load_only_its_own_files(site):
    policy = site.send("GET", "/").headers["Content-Security-Policy"]
    sources = {source for rule in policy.split(";") for source in rule.split()[1:]}
    assert sources == {"'self'", "'none'"} and "default-src 'none'" in policy
    assert site.send("GET", "/static/../app.py").status == 404


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(("size", "expected"), [(10**6, 200), (10**6 + 1, 413), (10**7, 413)])
def test_a_body_may_have_one_megabyte(site, chunked, size, expected):
    data = BODY.ljust(size)
    parts = (data[i : i + 65536] for i in range(0, size, 65536))
    status, body, _ = site.send("POST", API, parts if chunked else data)
    assert status == expected
    assert status == 200 or "over 1 MB" in body["error"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not valid JSON"),
        (b'{"text": "Rain', "not valid JSON"),
        (b'{"text": "caf\xe9"}', "not valid JSON"),
        pytest.param(b"[" * 200_000, "not valid JSON", id="nested"),
        (b'["Rain"]', "no `text`"),
        (b'{"text": null}', "no `text`"),
        (b'{"text": 3}', "`text` must be a string"),
        (b'{"text": "", "model": []}', "`model` must be a string"),
        (b'{"text": "ab\\ud83d"}', "surrogate pair at offset 2"),
        (b'{"text": "\xed\xa0\xbd"}', "surrogate pair at offset 0"),
    ],
)
def test_a_bad_body_gets_its_cause(site, data, cause):
    status, body, _ = site.send("POST", API, data)
    assert status == 400 and cause in body["error"]


def test_a_byte_order_mark_changes_nothing(site):
    assert site.send("POST", API, b"\xef\xbb\xbf" + BODY)[:2] == site.send("POST", API, BODY)[:2]


def test_a_wrong_method_is_told_the_right_one(site):
    assert site.send("POST", "/api/models").headers["Allow"].count("GET") == 1
    assert site.send("GET", API).status == 405
