"""The few calls that golden-guard makes to GitHub's API."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlencode, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3

from golden_guard import __version__

MOST_SECONDS_WAITED = 150  # for rate limits, over all calls

_NEXT_PAGE = re.compile(r'<([^>]+)>;\s*rel="next"')
# A POST is not sent again here: the first may have made a comment although its answer was lost.
_RETRY = urllib3.Retry(
    total=2,
    backoff_factor=0.5,
    status_forcelist=(500, 502, 503, 504),
    allowed_methods=("GET", "PATCH", "DELETE"),
    raise_on_status=False,
    respect_retry_after_header=False,
)


class ApiError(Exception):
    def __init__(self, why: str, status: int | None = None, is_transient: bool = False) -> None:
        super().__init__(why)
        self.status, self.is_transient = status, is_transient

    @property
    def is_refusal(self) -> bool:
        """Return whether the token lacks a permission. GitHub answers 404 for what it hides."""
        return self.status in (403, 404)


class Client:
    def __init__(self, url: str, token: str) -> None:
        self._url, self._seconds_left = url.rstrip("/"), float(MOST_SECONDS_WAITED)
        # No API version is named, so each server answers in the oldest that it still has. One that
        # suits an older Enterprise Server is one that github.com is going to retire.
        self._headers = {
            "Accept": "application/vnd.github+json",
            "Authorization": f"Bearer {token}",
            "User-Agent": f"golden-guard/{__version__}",
        }
        self._pool = _pool_for(url)

    def close(self) -> None:
        self._pool.clear()

    def call(self, method: str, path: str, body: dict[str, str] | None = None) -> Any:
        return self._request(method, self._url + path, body)[0]

    def get_if_allowed(self, path: str) -> Any:
        """Return what is at the path, or None if the token may not see it."""
        try:
            return self.call("GET", path) or {}  # an empty answer is no refusal
        except ApiError as error:
            if error.is_refusal:
                return None
            raise

    def query(self, text: str) -> Any:
        """Send a GraphQL query. Enterprise Server has /api/graphql next to /api/v3."""
        url = f"{self._url.removesuffix('/v3')}/graphql"
        return self._request("POST", url, {"query": text})[0]

    def pages(self, path: str, **query: str) -> Iterator[Any]:
        url: str | None = f"{self._url}{path}?{urlencode({**query, 'per_page': 100})}"
        while url:
            items, link = self._request("GET", url, None)
            yield from items
            next_page = _NEXT_PAGE.search(link)
            url = next_page[1] if next_page else None
            if url and not url.startswith(f"{self._url}/"):
                raise ApiError("the next page of comments is on another host")

    def _request(self, method: str, url: str, body: dict[str, str] | None) -> tuple[Any, str]:
        try:
            while True:
                response = self._pool.request(method, url, json=body, headers=self._headers)
                if (seconds := _rate_limit(response)) is None:
                    break
                self._wait(seconds)
            if (status := response.status) >= 300:
                why = f"GitHub answered {status}{_explanation(response)}"
                raise ApiError(why, status, is_transient=status >= 500)
            return response.json() if response.data else None, response.headers.get("Link", "")
        except urllib3.exceptions.HTTPError as error:
            why = f"{self._url} cannot be reached ({type(error).__name__})"
            raise ApiError(why, is_transient=True) from None
        except ValueError:
            raise ApiError("the token or GitHub's answer is malformed") from None

    def _wait(self, seconds: float) -> None:
        if seconds > self._seconds_left:
            raise ApiError(f"GitHub's rate limit holds for another {seconds:.0f} s")
        self._seconds_left -= seconds
        time.sleep(seconds)


def _pool_for(url: str) -> urllib3.PoolManager:
    """Return a connection pool, through the proxy that a company's runner may name."""
    address = urlsplit(url)
    proxy = getproxies().get("https") if address.scheme == "https" else None
    if not proxy or proxy_bypass(address.netloc):
        return urllib3.PoolManager(retries=_RETRY, timeout=30)
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    login = urllib3.make_headers(proxy_basic_auth=unquote(urllib3.util.parse_url(proxy).auth or ""))
    return urllib3.ProxyManager(proxy, proxy_headers=login, retries=_RETRY, timeout=30)


def _rate_limit(response: urllib3.BaseHTTPResponse) -> float | None:
    """Return the seconds to wait if the answer is a rate limit, and not a missing permission."""
    headers = response.headers
    if response.status not in (403, 429):
        return None
    if (after := headers.get("retry-after", "")).isdecimal():
        return max(int(after), 1)
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(int(reset) - time.time(), 0) + 1
    return 60 if response.status == 429 or "rate limit" in _explanation(response).lower() else None


def _explanation(response: urllib3.BaseHTTPResponse) -> str:
    with suppress(KeyError, TypeError, ValueError):
        return f" ({response.json()['message'][:200]})"
    return ""
