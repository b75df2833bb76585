"""JSON-RPC messages."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import httpx

from .errors import MirdError


def request(method: str, params: Mapping[str, object]) -> dict[str, object]:
    """A request, with its parameters in camelCase and without those that are `None`."""
    named = {re.sub(r"_(.)", lambda m: m[1].upper(), key): value for key, value in params.items() if value is not None}
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": named}


def result(response: httpx.Response) -> Any:
    if "json" not in response.headers.get("content-type", ""):
        raise MirdError(f"HTTP {response.status_code}: {response.text[:300]}", response.status_code)
    answer = response.json()
    if error := answer.get("error"):
        raise MirdError(error["message"], error["code"], error.get("data"))
    return answer["result"]
