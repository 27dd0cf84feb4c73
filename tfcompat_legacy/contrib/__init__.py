"""The removed tf.contrib libraries, laid out as they were. A module offers the names in its __all__."""

__all__: list[str] = []
