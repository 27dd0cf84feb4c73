"""What is not provided, and what to use in its place."""

from tfcompat_legacy.runtime.table import absent

_CONTRIB = {
    "all_reduce nccl distribute": "tf.distribute",
    "autograph": "tf.autograph",
    "batching": "tf.nondifferentiable_batch_function",
    "integrate solvers timeseries": "the tensorflow-probability package",
    "bigtable cloud ffmpeg": "the tensorflow-io package",
    "coder": "the tensorflow-compression package",
    "compiler": "tf.xla.experimental",
    "constrained_optimization": "the tensorflow-constrained-optimization package",
    "copy_graph graph_editor meta_graph_transform": "tf.import_graph_def with input_map=",
    "decision_trees tensor_forest": "the ydf package, or scikit-learn's forests",
    "kernel_methods linear_optimizer": "scikit-learn",
    "gan": "the tensorflow-gan package",
    "grid_rnn ndlstm recurrent": "tf.nn.dynamic_rnn with a cell of your own",
    "input_pipeline": "tf.data",
    "kfac": "the kfac package",
    "labeled_tensor specs": "plain tensors and tf.layers",
    "linalg": "tf.linalg",
    "lite": "tf.lite",
    "memory_stats": "tf.config.experimental.get_memory_info",
    "mixed_precision": "tf.train.experimental.MixedPrecisionLossScaleOptimizer",
    "model_pruning quantize": "the tensorflow-model-optimization package",
    "optimizer_v2": "the optimizers in tf.train",
    "periodic_resample": "tf.depth_to_space",
    "proto": "tf.io.decode_proto and tf.io.encode_proto",
    "quantization": "tf.quantization",
    "receptive_field": "the receptive-field package",
    "remote_fused_graph": "tf.lite delegates",
    "resampler": "tf.gather_nd with bilinear weights",
    "rpc": "the grpcio package",
    "session_bundle": "tf.saved_model",
    "sparsemax": "tf.nn.softmax, or sparsemax written with tf.sort and tf.cumsum",
    "stat_summarizer tfprof": "tf.profiler",
    "stateless": "tf.random.stateless_uniform and its like",
    "testing": "tf.test",
}
for _packages, _advice in _CONTRIB.items():
    absent(" ".join(f"tf.contrib.{package}" for package in _packages.split()), _advice)

_BAYESFLOW = """csiszar_divergence custom_grad entropy halton_sequence hmc layers metropolis_hastings monte_carlo
    optimizers special_math stochastic_variables variational_inference
    stochastic_gradient_estimators.get_vimco_advantage_fn"""
absent(" ".join(f"tf.contrib.bayesflow.{name}" for name in _BAYESFLOW.split()), "the tensorflow-probability package")

absent("tf.nn.make_all", "a literal __all__")
absent("tf.sdca", "tf.train.sdca_optimizer")
absent(
    " ".join(
        f"tf.data.experimental.{name}"
        for name in ("StatsAggregator", "StatsOptions", "bytes_produced_stats", "latency_stats", "set_stats_aggregator")
    ),
    "the TensorFlow Profiler, as the kernels that gathered these statistics are gone",
)
absent("tf.data.experimental.MapVectorizationOptions", "batch() before map()")
absent("tf.data.experimental.NestedStructure", "a nest of tf.TensorSpec")
absent("tf.data.experimental.filter_for_shard", "Dataset.shard")
absent("tf.autograph.experimental.Verbosity", "tf.autograph.set_verbosity")
absent("tf.lite.experimental.nn", "tf.keras.layers.LSTM, which the converter now fuses by itself")
absent("tf.lite.experimental.get_potentially_supported_ops", "tf.lite.experimental.authoring.compatible")
absent("tf.user_ops.fact", "tf.raw_ops.Fact")
