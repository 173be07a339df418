"""Hub names, against a mock on loopback."""

import contextlib
import hashlib
import http.server
import os
import pty
import subprocess
import threading

import huggingface_hub
import pytest
from conftest import BUILD, ROOT

BODY = (ROOT / "src/cli/builtin_tokenizer.json").read_bytes()
COMMIT = "c0" * 20


class MockHub(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        token = self.headers["Authorization"]
        self.server.seen.append((self.path, token))
        model = self.path.split("/")[2]
        if self.path.startswith("/files/"):
            self.answer(200, {}, BODY[:-1] if model == "corrupt" else BODY, lose=model == "cut")
        elif model == "mirror":
            self.answer(200, {}, BODY)
        elif model == "gated" and token != "Bearer secret":
            self.answer(403 if token else 401, {"X-Error-Code": "GatedRepo"})
        elif model in ("missing", "busy"):
            self.answer(404 if model == "missing" else 503, {})
        else:
            headers = {
                "Location": f"{self.server.files}/files/{model}",
                "X-Repo-Commit": "../../escape" if model == "odd" else COMMIT,
                "X-Linked-ETag": f'"{hashlib.sha256(BODY).hexdigest()}"',
            }
            self.answer(302, headers)

    def do_HEAD(self):
        self.answer(200, {"X-Repo-Commit": COMMIT, "ETag": f'"{"ab" * 20}"'})

    def answer(self, status, headers, body=b"", lose=0):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body) + lose}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(seen, files=""):
    with http.server.HTTPServer(("127.0.0.1", 0), MockHub) as server:
        server.seen, server.files = seen, files
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def hub(otro, tmp_path):
    def run(name, *options, **settings):
        return otro("encode", "-t", name, *options, input=b"Hi", env=run.env | settings)

    run.seen = []
    with serving(run.seen) as files, serving(run.seen, files) as endpoint:
        run.env = {"HF_ENDPOINT": endpoint, "HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "0"}
        run.env["no_proxy"] = "127.0.0.1"
        yield run


def test_download_goes_to_the_standard_cache(hub, otro, tmp_path):
    first = hub("team/open")
    assert (first.stdout, first.stderr) == (otro("encode", input=b"Hi").stdout, b"")
    assert hub.seen[0] == ("/team/open/resolve/main/tokenizer.json", None)
    cached = huggingface_hub.try_to_load_from_cache("team/open", "tokenizer.json", tmp_path / "hub")
    assert cached == f"{tmp_path}/hub/models--team--open/snapshots/{COMMIT}/tokenizer.json"
    for again in (hub("team/open"), hub("team/open", "--offline"), hub(f"team/open@{COMMIT}")):
        assert again.stdout == first.stdout
    assert len(hub.seen) == 2


def test_mirror_that_names_the_commit_only_to_head(hub, otro):
    assert hub("team/mirror").stdout == otro("encode", input=b"Hi").stdout
    assert hub("team/mirror", "--offline").returncode == 0


def test_keeps_to_the_cached_commit(hub, tmp_path):
    references = tmp_path / "hub/models--team--open/refs"
    references.mkdir(parents=True)
    (references / "main").write_text(COMMIT)
    assert hub("team/open").returncode == 0 and COMMIT in hub.seen[0][0]


def test_offline_makes_no_request(hub):
    for result in (hub("team/open", "--offline"), hub("team/open", HF_HUB_OFFLINE="True")):
        assert result.returncode == 2 and b"offline" in result.stderr
    assert hub.seen == []


def test_gated_model(hub, tmp_path):
    assert b"team/gated: this model is gated" in hub("team/gated").stderr
    wrong = hub("team/gated", HF_TOKEN="mistaken")
    assert b"check that your token" in wrong.stderr and b"mistaken" not in wrong.stderr
    assert hub("team/gated", HF_TOKEN="secret").returncode == 0
    assert hub.seen[-1] == ("/files/gated", None)
    (tmp_path / "token").write_text("secret\n")
    assert hub("other/gated").returncode == 0


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("missing", b"no such model"),
        ("busy", b"HTTP 503"),
        ("cut", b"download from the Hub failed"),
        ("corrupt", b"corrupt"),
        ("odd", b"did not answer as the Hub does"),
    ],
)
def test_failure_leaves_nothing_behind(hub, tmp_path, model, cause):
    result = hub(f"team/{model}")
    assert (result.returncode, result.stdout, result.stderr.count(b"\n")) == (2, b"", 1)
    assert cause in result.stderr and list(tmp_path.iterdir()) == []


def test_progress_bar_on_a_terminal(hub):
    screen, terminal = pty.openpty()
    command = [BUILD / "otro", "info", "-t", "team/open"]
    subprocess.run(command, env=hub.env, stderr=terminal, check=True)
    os.close(terminal)
    assert b"downloading [" in os.read(screen, 4096)
    os.close(screen)
