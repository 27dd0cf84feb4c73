"""Private names of checkpoints and graph import."""

from tfcompat_legacy.private import lazy_names

NAMES = {
    "import_graph_def": "tensorflow.python.framework:importer._import_graph_def_internal",
    "import_meta_graph": "tensorflow.python.framework:meta_graph.import_scoped_meta_graph_with_return_elements",
    "read_meta_graph": "tensorflow.python.framework.meta_graph:read_meta_graph_file",
    "init_from_checkpoint": "tensorflow.python.training:checkpoint_utils._init_from_checkpoint",
    "variable_store": "tensorflow.python.ops.variable_scope:_get_default_variable_store",
}
__getattr__ = lazy_names(globals(), NAMES)
