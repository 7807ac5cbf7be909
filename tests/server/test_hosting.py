"""What docs/hosting.md describes, run as it is written there."""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress

import pytest
import requests

from benchmarks.servers import ROOT, at_home, serving, wait_for

GUIDE = (ROOT / "docs" / "hosting.md").read_text("utf-8")
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
    log_format copy $upstream_addr; access_log copies.log copy;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    {}
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def listening(eventually):
    """listening(command, port) runs a server that does not say when it is ready."""

    def answers(port):
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    @contextmanager
    def run(command, port, **popen):
        with subprocess.Popen(command, cwd=ROOT, **popen) as process:
            try:
                eventually(lambda: answers(port) or process.poll() is not None)
                yield f"http://127.0.0.1:{port}"
            finally:
                process.terminate()

    return run


def test_the_wsgi_entry_point_takes_its_settings_from_the_environment(session_home, write_pack, listening):
    settings = {
        "REFAPP_CONTENT": str(write_pack({"rules.md": "# 1.0 Fire\n\nShoot."})),
        "REFAPP_PREFIX": "/rules",
        "REFAPP_ALLOW_HOST": "club.example",
    }
    (words,) = re.findall(r"(?m)^granian (.*)", GUIDE)
    command = [sys.executable, "-m", "granian", "--port", str(port := free_port()), *words.split()]
    with listening(command, port, env=at_home(session_home) | settings) as site:
        reply = requests.get(
            f"{site}/rules/api/v1/search?q=shoot&game=my-game", headers={"Host": "club.example"}
        )
    assert reply.json()["hits"][0]["url"] == "/rules/games/my-game/entries/1-0-fire"


@pytest.mark.soak
def test_two_copies_behind_nginx_pass_the_browser_journeys(session_home, tmp_path, listening):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin") or pytest.skip(
        "nginx is not installed"
    )
    (site,) = re.findall(r"(?s)```nginx\n(.*?)```", GUIDE)
    with ExitStack() as running:
        copies = [running.enter_context(serving(session_home, "--prefix", "/rules")) for _ in range(2)]
        for written, copy in zip((":8001", ":8002"), copies, strict=True):
            site = site.replace(f"{written};", f":{copy.port};")
            wait_for(copy.port)
        site = site.replace("listen 80;", f"listen 127.0.0.1:{(port := free_port())};")
        (tmp_path / "nginx.conf").write_text(NGINX.format(site))
        url = running.enter_context(listening([nginx, "-p", tmp_path, "-c", "nginx.conf"], port)) + "/rules"
        browser = {"REFAPP_TEST_URL": url, "REFAPP_REQUIRE_BROWSER": "1"}
        journeys = [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "tests/browser",
            f"--basetemp={tmp_path / 'browser'}",
        ]
        subprocess.run(journeys, cwd=ROOT, env=os.environ | browser, check=True)
        assert {f"127.0.0.1:{copy.port}" for copy in copies} <= set(
            (tmp_path / "copies.log").read_text().split()
        )
        copies[0].process.terminate()
        copies[0].process.wait()
        assert all(requests.get(f"{url}/healthz").ok for _ in range(4))
