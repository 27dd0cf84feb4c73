"""Protocol buffer classes for the messages that left TensorFlow, built without generated code."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory


class Field(NamedTuple):
    number: int
    type: str  # a scalar type such as "string", or the name of a message
    name: str
    repeated: bool = False
    oneof: str | None = None


def message_classes(messages: Mapping[str, Sequence[Field]]) -> dict[str, Any]:
    """A class for each message. "Outer.Inner" nests, and a nested "...Entry" is the entry of a map."""
    file = descriptor_pb2.FileDescriptorProto(name="restored.proto", package="tensorflow", syntax="proto3")
    described: dict[str, Any] = {}
    for path, fields in messages.items():
        outer, _, name = path.rpartition(".")
        message = described[path] = (described[outer].nested_type if outer else file.message_type).add(name=name)
        if outer and name.endswith("Entry"):
            message.options.map_entry = True
        for field in fields:
            _add_field(message, field, is_message=field.type in messages)
    pool = descriptor_pool.DescriptorPool()  # not the default one, where TensorBoard may hold the same names
    pool.Add(file)
    return {
        path: message_factory.GetMessageClass(pool.FindMessageTypeByName(f"tensorflow.{path}")) for path in messages
    }


def _add_field(message: Any, field: Field, is_message: bool) -> None:
    label = "LABEL_REPEATED" if field.repeated else "LABEL_OPTIONAL"
    added = message.field.add(name=field.name, number=field.number, label=label)
    added.type = getattr(added, "TYPE_MESSAGE" if is_message else f"TYPE_{field.type.upper()}")
    if is_message:
        added.type_name = f".tensorflow.{field.type}"
    if field.oneof:
        if field.oneof not in [group.name for group in message.oneof_decl]:
            message.oneof_decl.add(name=field.oneof)
        added.oneof_index = len(message.oneof_decl) - 1
