import subprocess
import time

import pytest

from benchmarks.servers import REFAPP, ROOT, at_home


@pytest.fixture
def eventually():
    """Waits for a condition, and fails if it does not come."""

    def wait(condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "It never happened."
            time.sleep(0.005)

    return wait


@pytest.fixture
def launch():
    """launch(home, *arguments) starts a command. `caps` sets its resource limits, such as FSIZE=1000."""
    resource = pytest.importorskip("resource")
    processes = []

    def start(home, *arguments, **caps):
        def cap():
            for name, most in caps.items():
                resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (most, most))

        # Python would leave bytecode files cut short under a cap on file size.
        environment = at_home(home) | {"PYTHONDONTWRITEBYTECODE": "1", "OPENBLAS_NUM_THREADS": "1"}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        command = [*REFAPP, *map(str, arguments)]
        processes.append(subprocess.Popen(command, cwd=ROOT, env=environment, preexec_fn=cap, **pipes))
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()


@pytest.fixture
def finish(launch):
    """Like launch, but waits, and gives the exit status and everything printed."""

    def run(home, *arguments, **caps):
        process = launch(home, *arguments, **caps)
        printed = "".join(process.communicate(timeout=120))
        assert "Traceback" not in printed
        return process.returncode, printed

    return run
