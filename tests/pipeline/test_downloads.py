"""Downloads, from a server on loopback, and the real data where a mirror is at hand."""

import hashlib
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from gatedrbm.datasets import labelled
from gatedrbm.datasets.download import CACHE, MIRROR, UnavailableError, fetch
from gatedrbm.datasets.sources import SOURCES, Source
from gatedrbm.experiments.tools import knn

CONTENT = b"digits" * 1000
SHA256 = hashlib.sha256(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        kind = self.path.split("/")[1]
        self.send_response(404 if kind == "missing" else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"cut": CONTENT[:100], "corrupt": CONTENT[::-1]}.get(kind, CONTENT))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.delenv(MIRROR, raising=False)
    monkeypatch.setenv(CACHE, str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def source(server, *kinds):
    return Source("set/file.gz", {f"{server.url}/{kind}/file.gz": SHA256 for kind in kinds})


def test_bad_mirrors_are_passed_over_and_the_copy_is_kept(server):
    file = source(server, "missing", "cut", "corrupt", "good")
    assert fetch(file).read_bytes() == fetch(file).read_bytes() == CONTENT
    assert len(server.asked) == 4
    fetch(file).write_bytes(b"damaged in the cache")
    assert fetch(file).read_bytes() == CONTENT


@pytest.mark.parametrize("kind", ["missing", "cut", "corrupt"])
def test_a_failed_download_leaves_no_file(server, tmp_path, kind):
    with pytest.raises(UnavailableError, match=f"set/file.gz.*save it as.*{MIRROR}"):
        fetch(source(server, kind))
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_mirror_is_the_only_source(server, monkeypatch):
    monkeypatch.setenv(MIRROR, f"{server.url}/missing/")
    with pytest.raises(UnavailableError):
        fetch(source(server, "good"))
    monkeypatch.setenv(MIRROR, f"{server.url}/mirror")
    assert fetch(source(server, "good")).read_bytes() == CONTENT
    assert server.asked == ["/missing/set/file.gz", "/mirror/set/file.gz"]


def test_missing_data_stops_only_what_needs_it(project):
    project.environment[MIRROR] = str(project.root)
    said = project.reproduce(
        "faces", "experiments.filters", "--set", "experiments.faces.dataset=olivetti", status=1
    )
    assert "olivetti/olivettifaces.mat" in said
    assert MIRROR in said
    card = project.scorecard()
    assert card["faces.metric"]["verdict"] == "not run"
    assert card["filters.shift.fourier"]["measured"]
    assert (project.folder / "report.html").exists()


@pytest.mark.skipif(not os.environ.get(MIRROR), reason=f"{MIRROR} is not set")
def test_usps_pixels_make_the_published_113_errors():
    data = labelled.usps(*map(fetch, SOURCES["usps"]))
    nearest = knn.nearest(data.train, data.test, 1)[:, 0]
    assert (data.train_labels[nearest] != data.test_labels).sum() == 113
