"""Put a fast path in front of one of TensorFlow's functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfcompat_legacy.runtime.wrapping import wraps


def intercept(owner: Any, name: str, interceptor: Callable[..., Any]) -> None:
    """Calls of `owner.name` become `interceptor(original, ...)`."""
    original = getattr(owner, name)

    @wraps(original)
    def intercepted(*args: Any, **kwargs: Any) -> Any:
        return interceptor(original, *args, **kwargs)

    setattr(owner, name, intercepted)
