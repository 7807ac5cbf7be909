"""`refapp.wsgi:app`, for any WSGI server. The REFAPP_ variables of docs/hosting.md configure it."""

import os

from refapp.app import start_worker
from refapp.server.settings import Settings

app = start_worker(Settings.from_environment(os.environ))
