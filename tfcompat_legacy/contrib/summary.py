"""tf.contrib.summary: summaries that write themselves. TensorFlow still holds them, under other names."""

from tfcompat_legacy.private import contrib_misc as private

_NAMES = {
    name: name
    for name in (  # noqa: SIM905
        "SummaryWriter always_record_summaries audio create_file_writer create_summary_file_writer eval_dir generic "
        "histogram image import_event never_record_summaries record_summaries_every_n_global_steps scalar "
        "summary_writer_initializer_op"
    ).split()
} | {
    "flush": "legacy_raw_flush",
    "graph": "graph_v1",
    "should_record_summaries": "_legacy_contrib_should_record_summaries",
}
__all__ = list(_NAMES)
globals().update({old: getattr(private.summary_ops, new) for old, new in _NAMES.items()})
