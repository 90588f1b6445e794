"""The few calls that golden-guard makes to GitHub's REST API."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import urllib3

from golden_guard import __version__

_NEXT_PAGE = re.compile(r'<([^>]+)>;\s*rel="next"')
# A POST is never sent twice: the first may have made a comment although its answer was lost.
_RETRY = urllib3.Retry(
    total=2,
    backoff_factor=0.5,
    status_forcelist=(500, 502, 503, 504),
    allowed_methods=("GET", "PATCH"),
    raise_on_status=False,
    respect_retry_after_header=False,
)


class ApiError(Exception):
    def __init__(self, why: str, status: int | None = None) -> None:
        super().__init__(why)
        self.status = status


class Client:
    def __init__(self, url: str, token: str) -> None:
        self._url = url.rstrip("/")
        headers = {
            "Accept": "application/vnd.github+json",
            "Authorization": f"Bearer {token}",
            "User-Agent": f"golden-guard/{__version__}",
            "X-GitHub-Api-Version": "2022-11-28",
        }
        self._pool = urllib3.PoolManager(headers=headers, retries=_RETRY, timeout=30)

    def close(self) -> None:
        self._pool.clear()

    def call(self, method: str, path: str, body: dict[str, str] | None = None) -> Any:
        return self._request(method, self._url + path, body)[0]

    def pages(self, path: str) -> Iterator[Any]:
        url: str | None = f"{self._url}{path}?per_page=100"
        while url:
            items, link = self._request("GET", url, None)
            yield from items
            url = match[1] if (match := _NEXT_PAGE.search(link)) else None
            if url and not url.startswith(f"{self._url}/"):
                raise ApiError("the next page of comments is on another host")

    def _request(self, method: str, url: str, body: dict[str, str] | None) -> tuple[Any, str]:
        try:
            response = self._pool.request(method, url, json=body)
            if response.status >= 300:
                raise ApiError(f"GitHub answered {response.status}", response.status)
            return response.json(), response.headers.get("Link", "")
        except urllib3.exceptions.HTTPError as error:
            raise ApiError(f"{self._url} cannot be reached ({type(error).__name__})") from None
        except ValueError:
            raise ApiError("the token or GitHub's answer is malformed") from None
