"""A local server that behaves as GitHub Pages does."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):  # Browsers hang up when the reader moves on.
            super().handle()

    def end_headers(self) -> None:
        self.send_header("Access-Control-Allow-Origin", "*")
        hashed = "/assets/" in getattr(self, "path", "")
        self.send_header("Cache-Control", "max-age=600" if hashed else "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:  # noqa: A002
        """Requests are not logged."""


class Server(ThreadingHTTPServer):
    request_queue_size = 64


def server(folder: Path, port: int = 0, handler: type[Handler] = Handler) -> Server:
    """A server that only this machine can reach. Port 0 picks a free port."""
    return Server(("127.0.0.1", port), partial(handler, directory=str(folder)))
