"""HParamDef, the message in which HParams are saved."""

from tfcompat_legacy.restored.messages import Field, message_classes

__all__ = ["HParamDef"]

# Each scalar type, with the field numbers of one value and of a list.
_KINDS = {"int64": (1, 4), "float": (2, 5), "bytes": (3, 6), "bool": (7, 8)}

HParamDef = message_classes(
    {
        "HParamDef": [Field(1, "HParamDef.HparamEntry", "hparam", repeated=True)],
        "HParamDef.HparamEntry": [Field(1, "string", "key"), Field(2, "HParamDef.HParamType", "value")],
        "HParamDef.HParamType": [
            field
            for kind, (single, several) in _KINDS.items()
            for field in (
                Field(single, kind, f"{kind}_value", oneof="kind"),
                Field(several, f"HParamDef.{kind.title()}List", f"{kind}_list", oneof="kind"),
            )
        ],
        **{f"HParamDef.{kind.title()}List": [Field(1, kind, "value", repeated=True)] for kind in _KINDS},
    }
)["HParamDef"]
