"""Private names that tf.contrib.distributions builds on."""

from tfcompat_legacy.private import lazy_names

_HOME = "tensorflow.python.ops.distributions."
NAMES = {
    "BetaWithSoftplusConcentration": _HOME + "beta:BetaWithSoftplusConcentration",
    "Bijector": _HOME + "bijector_impl:Bijector",
    "constant_value_as_shape": "tensorflow.python.framework.tensor_util:constant_value_as_shape",
    "ExponentialWithSoftplusRate": _HOME + "exponential:ExponentialWithSoftplusRate",
    "GammaWithSoftplusConcentrationRate": _HOME + "gamma:GammaWithSoftplusConcentrationRate",
    "LaplaceWithSoftplusScale": _HOME + "laplace:LaplaceWithSoftplusScale",
    "NormalWithSoftplusScale": _HOME + "normal:NormalWithSoftplusScale",
    "StudentTWithAbsDfSoftplusScale": _HOME + "student_t:StudentTWithAbsDfSoftplusScale",
    "util": _HOME + "util:",
}
__getattr__ = lazy_names(globals(), NAMES)
