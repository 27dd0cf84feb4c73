"""tf.contrib.framework."""

from tfcompat_legacy.contrib._exports import TF_SLIM, export
from tfcompat_legacy.private import framework as private

export(globals(), {
    TF_SLIM + "ops.arg_scope": """
        add_arg_scope arg_scope arg_scope_func_key arg_scoped_arguments current_arg_scope has_arg_scope""",
    TF_SLIM + "ops.framework_ops": "get_graph_from_inputs get_name_scope",
    TF_SLIM + "ops.variables": """
        VariableDeviceChooser add_model_variable assert_global_step assert_or_get_global_step assign_from_checkpoint
        assign_from_checkpoint_fn assign_from_values assign_from_values_fn create_global_step filter_variables
        get_global_step get_local_variables get_model_variables get_or_create_global_step get_trainable_variables
        get_unique_variable get_variable_full_name get_variables get_variables_by_name get_variables_by_suffix
        get_variables_to_restore global_variable local_variable model_variable variable""",
    ".checkpoint_ops": "load_linear_multiclass_bias_initializer load_variable_slot_initializer",
    ".graph_util": "fuse_op get_placeholders",
    ".odds_and_ends": "experimental py_func zero_initializer",
    ".prettyprint_ops": "print_op",
    ".tensor_util": "assert_scalar_int reduce_sum_n remove_squeezable_dimensions with_same_shape with_shape",
}, **private.NAMES)  # fmt: skip
