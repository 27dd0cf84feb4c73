"""tf.contrib.opt."""

from tfcompat_legacy.contrib._exports import export

export(globals(), {
    ".adam_variants": "AdaMaxOptimizer AdamGSOptimizer LazyAdamGSOptimizer LazyAdamOptimizer NadamOptimizer",
    ".external": "ExternalOptimizerInterface ScipyOptimizerInterface",
    ".full_matrix": "GGTOptimizer ShampooOptimizer",
    ".local_training": """
        AGNCustomGetter AGNOptimizer ElasticAverageCustomGetter ElasticAverageOptimizer ModelAverageCustomGetter
        ModelAverageOptimizer""",
    ".momentum_variants": "AddSignOptimizer LARSOptimizer PowerSignOptimizer RegAdagradOptimizer",
    ".weight_decay": """
        AdamWOptimizer DecoupledWeightDecayExtension MomentumWOptimizer extend_with_decoupled_weight_decay""",
    ".wrappers": """
        DropStaleGradientOptimizer MovingAverageOptimizer MultitaskOptimizerWrapper VariableClippingOptimizer
        clip_gradients_by_global_norm""",
})  # fmt: skip
