"""tf.contrib.eager, which programs import as `tfe`."""

from tfcompat_legacy.contrib._exports import export

export(globals(), {
    ".networks": "Network Sequential restore_network_checkpoint save_network_checkpoint",
    ".running": "Iterator defun in_graph_mode run",
    ".saving": "Saver get_optimizer_variables restore_variables_on_create",
    "tfcompat_legacy.private.contrib_misc": """
        ASYNC Checkpointable DEVICE_PLACEMENT_EXPLICIT DEVICE_PLACEMENT_SILENT DEVICE_PLACEMENT_WARN
        EagerVariableStore SYNC Variable async_clear_error async_wait execution_mode gradients_function
        implicit_gradients implicit_value_and_gradients make_template num_gpus
        run_all_tests_in_graph_and_eager_modes run_test_in_graph_and_eager_modes set_execution_mode set_server_def
        value_and_gradients_function""",
})  # fmt: skip
