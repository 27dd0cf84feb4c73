"""tf.contrib.checkpoint: containers for object-based checkpoints."""

from __future__ import annotations

import collections
from typing import Any

from tfcompat_legacy.contrib._exports import export
from tfcompat_legacy.private import contrib_misc as private


class UniqueNameTracker(private.CheckpointableBase):  # type: ignore[name-defined]
    """Saves the objects that it is given, and numbers those that ask for the same name."""

    def __init__(self) -> None:
        self._maybe_initialize_trackable()
        self._uses: collections.Counter[str] = collections.Counter()

    def track(self, trackable: Any, base_name: str) -> Any:
        name = base_name
        while self._lookup_dependency(name) is not None:
            self._uses[base_name] += 1
            name = f"{base_name}_{self._uses[base_name]}"
        return self._track_trackable(trackable, name)


export(globals(), {
    __name__: "UniqueNameTracker",
    private.__name__: """
        CheckpointableBase CheckpointableObjectGraph List Mapping NoDependency capture_dependencies list_objects
        object_metadata""",
})  # fmt: skip
