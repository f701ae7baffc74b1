"""A server behind a link of given speed, which compresses as GitHub Pages does and counts bytes."""

import gzip
import threading
import time
from functools import cache
from pathlib import Path

from solverlab_site.server import Handler

COMPRESSED = (".html", ".css", ".js", ".mjs", ".json", ".wasm", ".svg", ".py", ".txt")
CHUNK = 16_384


@cache
def body_of(path):
    return gzip.compress(path.read_bytes(), 6) if path.suffix in COMPRESSED else path.read_bytes()


class Link:
    def __init__(self, bits_per_second=None, latency=0.0):
        self.bits_per_second, self.latency = bits_per_second, latency
        self.sent = []
        self.free_at = 0.0
        self.lock = threading.Lock()

    def carry(self, data, write):
        """Write the data, sharing the link with every other response."""
        size = CHUNK if self.bits_per_second else len(data) or 1
        for start in range(0, len(data), size):
            chunk = data[start : start + size]
            if self.bits_per_second:
                with self.lock:
                    # A late wake-up must not slow the link, so it may catch up by a little.
                    begins = max(self.free_at, time.time() - 0.005)
                    self.free_at = due = begins + 8 * len(chunk) / self.bits_per_second
                time.sleep(max(0, due - time.time()))
            self.sent.append((time.time(), len(chunk)))
            write(chunk)

    def bytes_between(self, start, end):
        return sum(size for moment, size in self.sent if start <= moment <= end)

    def handler(self):
        link = self

        class OverLink(Handler):
            def do_GET(self):
                time.sleep(link.latency)
                path = Path(self.translate_path(self.path))
                path = path / "index.html" if path.is_dir() else path
                if not path.is_file():
                    self.send_error(404)
                    return
                self.send_response(200)
                self.send_header("Content-Type", self.guess_type(path))
                self.send_header("Content-Length", len(body_of(path)))
                if path.suffix in COMPRESSED:
                    self.send_header("Content-Encoding", "gzip")
                self.end_headers()
                link.carry(body_of(path), self.wfile.write)

        return OverLink
