"""Building the manual, and serving it to a browser."""

import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from helpers import ROOT

DESKTOP, PHONE = {"width": 1280, "height": 760}, {"width": 390, "height": 760}


def build_manual(folder, *options):
    command = [sys.executable, "-m", "sphinx", "-q", "-W", *options, ROOT / "docs", folder]
    subprocess.run(command, check=True)
    return folder


@contextmanager
def serving(folder, without=()):
    """Serve a folder on this machine, as if it lacked some files. Give its address."""

    class Handler(SimpleHTTPRequestHandler):
        def send_head(self):
            if self.path.partition("?")[0].endswith(tuple(without)):
                return self.send_error(404)
            return super().send_head()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
