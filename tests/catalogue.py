"""A STAC API, a token service and a file server on loopback, with faults to order.

It has a process of its own: GDAL holds the interpreter's lock during some of its requests.
"""

import json
import re
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

SECRET = "s3cr3t"
PAGE_SIZE = 2


class Catalogue:
    """Serves `folder`. Items are in its items/; in them, {root} and {token} are filled in."""

    def __init__(self, folder):
        self.folder, self.address = folder, None
        (folder / "items").mkdir(parents=True)

    def add(self, item):
        item["links"] = [{"rel": "self", "href": f"{{root}}/items/{item['id']}.json"}]
        (self.folder / "items" / f"{item['id']}.json").write_text(json.dumps(item))

    @contextmanager
    def serving(self, faults=(), token_uses=10**6, port=0, delay_s=0):
        """A fault is a pattern of "METHOD path", and a list of what to do to each match:
        a status, "drop" or "serve". Files in signed/ need a token, which lasts `token_uses`
        until one has expired."""
        orders = json.dumps([faults, token_uses, port, delay_s])
        command = [sys.executable, __file__, orders]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE) as server:
            try:
                self.port = int(server.stdout.readline())
                self.address = f"http://127.0.0.1:{self.port}"
                yield self.address
            finally:
                server.terminate()

    def log(self):
        """Since it was last started."""
        return [json.loads(line) for line in (self.folder / "log").read_text().splitlines()]

    def asked(self, pattern):
        return [entry for entry in self.log() if re.search(pattern, entry["request"])]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def handle_any(self):
        url, server = urlsplit(self.path), self.server
        self.line = f"{self.command} {url.path}"
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        due = [acts for pattern, acts in server.faults if acts and re.search(pattern, self.line)]
        self.act = due[0].pop(0) if due else "serve"
        server.busy.add(self)
        time.sleep(server.delay_s)
        self.at_once = len(server.busy)
        server.busy.remove(self)
        if isinstance(self.act, int):
            self.reply(self.act, b"{}")
        elif url.path == "/":
            standards = [
                f"https://api.stacspec.org/v1.0.0/{name}" for name in ("core", "item-search")
            ]
            search = {"rel": "search", "href": "{root}/search", "type": "application/geo+json"}
            about = {"id": "test", "description": "", "stac_version": "1.0.0", "type": "Catalog"}
            self.document(about | {"conformsTo": standards, "links": [search | {"method": "POST"}]})
        elif url.path == "/search":
            self.search(json.loads(body))
        elif url.path.startswith("/sas/"):
            self.document({"token": "{token}", "msft:expiry": "2099-01-01T00:00:00Z"})
        else:
            self.file(Path(url.path[1:]), url.query)

    do_GET = do_HEAD = do_POST = handle_any

    def search(self, query):
        first, last = query["datetime"].split("/")
        items = [json.loads(file.read_text()) for file in sorted(Path("items").iterdir())]
        items = [item for item in items if item["collection"] in query["collections"]]
        items = [item for item in items if first <= item["properties"]["datetime"] <= last]
        start = query.get("start", 0)
        after = {"rel": "next", "href": "{root}/search", "method": "POST", "merge": True}
        links = [after | {"body": {"start": start + PAGE_SIZE}}] * (start + PAGE_SIZE < len(items))
        page = items[start : start + PAGE_SIZE]
        self.document({"type": "FeatureCollection", "features": page, "links": links})

    def file(self, path, query):
        if not path.is_file():
            return self.reply(404, b"")
        if path.suffix == ".json":
            return self.document(json.loads(path.read_text()))
        if path.parts[0] == "signed":
            self.server.uses_left[query] = self.server.uses_left.get(query, 0) - 1
            if self.server.uses_left[query] < 0:
                self.server.token_uses = 10**6
                return self.reply(403, b"expired")
        if path.parts[0] == "eodata" and "Credential=key/" not in self.headers["Authorization"]:
            return self.reply(403, b"")
        content = path.read_bytes()
        if not (span := re.match(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))):
            return self.reply(200, content)
        start, end = int(span[1]), min(int(span[2]), len(content) - 1)
        place = {"Content-Range": f"bytes {start}-{end}/{len(content)}"}
        return self.reply(206, content[start : end + 1], place)

    def document(self, data):
        token = f"se=2099&sig={SECRET}{next(self.server.tokens)}/{SECRET}%3D"
        self.server.uses_left[token] = self.server.token_uses
        root = f"http://127.0.0.1:{self.server.server_port}"
        self.reply(200, json.dumps(data).replace("{root}", root).replace("{token}", token).encode())

    def reply(self, status, content, headers=None):
        sent = b"" if self.command == "HEAD" else content
        entry = {"request": self.line, "status": status, "act": self.act, "bytes": len(sent)}
        with Path("log").open("a") as log:
            log.write(json.dumps(entry | {"at_once": self.at_once}) + "\n")
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(sent[: len(sent) // 2] if self.act == "drop" else sent)


if __name__ == "__main__":
    faults, token_uses, port, delay_s = json.loads(sys.argv[1])
    server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    server.faults, server.token_uses, server.delay_s = faults, token_uses, delay_s
    server.tokens, server.uses_left, server.busy = count(), {}, set()
    Path("log").write_text("")
    print(server.server_port, flush=True)
    server.serve_forever()
