"""GitHub's comment API on loopback, under a path as on Enterprise Server."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

REPOSITORY = "acme/firmware"
PULL_REQUEST = 7
TOKEN = "fake-token"
BOT = "github-actions[bot]"

_ISSUES = f"/api/v3/repos/{REPOSITORY}/issues"


class FakeGitHub(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/api/v3"
        self.comments = []
        self.requests = []
        self.login = None  # of a personal token; a workflow's has none
        self.failures = {}  # by method: the statuses to answer first
        self.next_page_url = self.url

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def add(self, login, body):
        user = login and {"login": login}
        self.comments.append({"id": len(self.comments) + 1, "user": user, "body": body})
        return self.comments[-1]

    def answer(self, method, url, headers, body):
        path = urlsplit(url).path
        self.requests.append(method)
        if headers.get("Authorization") != f"Bearer {TOKEN}":
            return 401, {}, {}
        if not headers.get("User-Agent"):
            return 403, {}, {}
        if path == "/api/v3/user":
            return (200, {"login": self.login}, {}) if self.login else (403, {}, {})
        if self.failures.get(method):
            return self.failures[method].pop(0), {}, {}
        if body and len(body["body"]) > 65_536:
            return 422, {}, {}
        if path == f"{_ISSUES}/{PULL_REQUEST}/comments":
            if method == "POST":
                return 201, self.add(self.login or BOT, body["body"]), {}
            return self._page(parse_qs(urlsplit(url).query))
        if method == "PATCH" and (match := re.fullmatch(rf"{_ISSUES}/comments/(\d+)", path)):
            self.comments[int(match[1]) - 1]["body"] = body["body"]
            return 200, self.comments[int(match[1]) - 1], {}
        return 404, {}, {}

    def _page(self, query):
        size, page = int(query.get("per_page", [30])[0]), int(query.get("page", [1])[0])
        path = f"/repos/{REPOSITORY}/issues/{PULL_REQUEST}/comments"
        link = f'<{self.next_page_url}{path}?per_page={size}&page={page + 1}>; rel="next"'
        headers = {"Link": link} if page * size < len(self.comments) else {}
        return 200, self.comments[(page - 1) * size : page * size], headers


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = json.loads(sent) if sent else None
        status, data, headers = self.server.answer(self.command, self.path, self.headers, body)
        payload = json.dumps(data).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(payload)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(payload)

    do_GET = do_POST = do_PATCH = respond

    def log_message(self, *_):
        pass
