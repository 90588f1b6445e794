"""GitHub's API for comments on loopback, under a path as on Enterprise Server."""

import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

REPOSITORY = "acme/firmware"
PULL_REQUEST = 7
HEAD = "a" * 40
TOKEN = "fake-token"
BOT = "github-actions[bot]"

_REPO = f"/api/v3/repos/{REPOSITORY}"
_FORBIDDEN = 403, {"message": "Resource not accessible by integration"}, {}
_NOT_FOUND = 404, {"message": "Not Found"}, {}


@dataclass
class Fault:
    """An answer in the place of the real one."""

    status: int
    message: str = "A fault"
    headers: dict = field(default_factory=dict)
    after_the_deed: bool = False  # the request takes effect, and its answer is lost


def pull_request(number=PULL_REQUEST, head=HEAD, source=REPOSITORY, branch="feature"):
    return {"number": number, "head": {"sha": head, "ref": branch, "repo": {"full_name": source}}}


class FakeGitHub(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/api/v3"
        self.comments = []
        self.pulls = [pull_request()]
        self.requests = []  # as method and the last word of the path
        self.login = BOT  # a personal token's has no [bot]
        self.may_write = True
        self.api_versions = ["2022-11-28", "2026-03-10"]
        self.faults = {}  # by such a request: what to answer first
        self.after_a_write = []  # what another job does then, once each
        self.next_page_url = self.url
        self._ids = iter(range(1000, 10**6))

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def writes(self):
        return [r.split()[0] for r in self.requests if not re.match("GET|.* graphql", r)]

    def add(self, login, body):
        """GitHub drops the white space at a comment's end."""
        user = login and {"login": login}
        self.comments.append({"id": next(self._ids), "user": user, "body": body.rstrip()})
        return self.comments[-1]

    def answer(self, method, url, headers, body):
        path, query = urlsplit(url).path, dict(parse_qsl(urlsplit(url).query))
        self.requests.append(f"{method} {re.sub(r'/[0-9]+$', '', path).rpartition('/')[2]}".strip())
        if headers.get("Authorization") != f"Bearer {TOKEN}":
            return 401, {"message": "Bad credentials"}, {}
        if not headers.get("User-Agent"):
            return 403, {"message": "A header is missing"}, {}
        if headers.get("X-GitHub-Api-Version") not in (None, *self.api_versions):
            return 410, {"message": "This API version is not supported"}, {}
        waiting = self.faults.get(self.requests[-1])
        if fault := waiting and waiting.pop(0):
            if fault.after_the_deed:
                self._route(method, path, query, body)
            return fault.status, {"message": fault.message}, fault.headers
        return self._route(method, path, query, body)

    def _route(self, method, path, query, body):
        if (method, path) == ("POST", "/api/graphql"):
            return 200, {"data": {"viewer": {"login": self.login}}}, {}
        if path == "/api/v3/user":
            return _FORBIDDEN if "[bot]" in self.login else (200, {"login": self.login}, {})
        if path == f"{_REPO}/pulls":
            found = [p for p in self.pulls if query.get("head") in (None, _label(p["head"]))]
            return self._page(found, path, query)
        for pull in self.pulls:
            if path == f"{_REPO}/pulls/{pull['number']}":
                return 200, pull, {}
        is_thread = path == f"{_REPO}/issues/{PULL_REQUEST}/comments"
        if method == "GET":
            return self._page(self.comments, path, query) if is_thread else _NOT_FOUND
        answer = self._write(method, path, body, is_thread)
        if self.after_a_write:
            self.after_a_write.pop(0)()
        return answer

    def _write(self, method, path, body, is_thread):
        if not self.may_write:
            return _FORBIDDEN
        if body and len(body["body"]) > 65_536:
            return 422, {"message": "Body is too long (maximum is 65536 characters)"}, {}
        if method == "POST" and is_thread:
            return 201, dict(self.add(self.login, body["body"])), {}
        for comment in self.comments:
            if path == f"{_REPO}/issues/comments/{comment['id']}":
                if method == "DELETE":
                    self.comments.remove(comment)
                    return 204, None, {}
                comment["body"] = body["body"].rstrip()
                return 200, dict(comment), {}
        return _NOT_FOUND

    def _page(self, items, path, query):
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        url = f"{self.next_page_url}{path.removeprefix('/api/v3')}?per_page={size}&page={page + 1}"
        headers = {"Link": f'<{url}>; rel="next"'} if page * size < len(items) else {}
        return 200, items[(page - 1) * size : page * size], headers


def _label(head):
    return f"{head['repo']['full_name'].partition('/')[0]}:{head['ref']}"


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = json.loads(sent) if sent else None
        status, data, headers = self.server.answer(self.command, self.path, self.headers, body)
        payload = b"" if data is None else json.dumps(data).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(payload)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(payload)

    do_GET = do_POST = do_PATCH = do_DELETE = do_CONNECT = respond

    def log_message(self, *_):
        pass
