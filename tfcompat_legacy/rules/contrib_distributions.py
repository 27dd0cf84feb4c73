"""tf.contrib.distributions: the names and parameters that 1.1 replaced, and the modules that held them."""

from __future__ import annotations

from typing import Any

from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import absent, clue, fallback, keywords, provides, rename, supply

_HERE = "tf.contrib.distributions"
_OURS = "tfcompat_legacy.contrib.distributions"

for _old, _new in {
    "BernoulliWithSigmoidP": "BernoulliWithSigmoidProbs",
    "BetaWithSoftplusAB": "BetaWithSoftplusConcentration",
    "ExponentialWithSoftplusLam": "ExponentialWithSoftplusRate",
    "GammaWithSoftplusAlphaBeta": "GammaWithSoftplusConcentrationRate",
    "InverseGammaWithSoftplusAlphaBeta": "InverseGammaWithSoftplusConcentrationRate",
    "MultivariateNormalCholesky": "MultivariateNormalTriL",
    "MultivariateNormalDiagWithSoftplusStDev": "MultivariateNormalDiagWithSoftplusScale",
    "MultivariateNormalFull": "MultivariateNormalFullCovariance",
    "NormalWithSoftplusSigma": "NormalWithSoftplusScale",
    "StudentTWithAbsDfSoftplusSigma": "StudentTWithAbsDfSoftplusScale",
    "normal_conjugates_known_sigma_posterior": "normal_conjugates_known_scale_posterior",
    "normal_conjugates_known_sigma_predictive": "normal_conjugates_known_scale_predictive",
    "bijector": "bijectors",
}.items():
    rename(f"{_HERE}.{_old}", f"{_HERE}.{_new}")
rename("tf.python.ops.distributions.transformed_distribution", _HERE)
rename("tf.distributions.bijectors", f"{_HERE}.bijectors")
for _name in ("Bijector", "Identity"):
    rename(f"tf.distributions.bijectors.{_name}", f"{_HERE}.bijectors.{_name}")
for _module, _name in (("operator_pd_cholesky", "OperatorPDCholesky"), ("operator_pd_full", "OperatorPDFull")):
    supply(f"{_HERE}.{_module}.{_name}", f"{_OURS}.operators:{_name}", summary="A positive definite matrix.",
           modern="tf.linalg.LinearOperatorLowerTriangular")  # fmt: skip

# Each line: those that tf.distributions kept, those that it did not, and their old parameters.
for _kept, _removed, _renamed in (
    ("Bernoulli Categorical", "", {"p": "probs"}),
    ("", "BernoulliWithSigmoidProbs", {"p": "logits"}),
    ("Beta", "BetaWithSoftplusConcentration", {"a": "concentration1", "b": "concentration0"}),
    ("Multinomial", "Binomial", {"n": "total_count", "p": "probs"}),
    ("Dirichlet DirichletMultinomial", "", {"n": "total_count", "alpha": "concentration"}),
    ("Exponential", "ExponentialWithSoftplusRate Poisson", {"lam": "rate"}),
    ("Gamma", "GammaWithSoftplusConcentrationRate InverseGamma InverseGammaWithSoftplusConcentrationRate",
     {"alpha": "concentration", "beta": "rate"}),
    ("Normal StudentT", "NormalWithSoftplusScale StudentTWithAbsDfSoftplusScale", {"mu": "loc", "sigma": "scale"}),
    ("Uniform", "", {"a": "low", "b": "high"}),
    ("", "MultivariateNormalDiag MultivariateNormalDiagWithSoftplusScale", {"mu": "loc", "diag_stdev": "scale_diag"}),
    ("", "MultivariateNormalTriL", {"mu": "loc", "chol": "scale_tril"}),
    ("", "MultivariateNormalFullCovariance", {"mu": "loc", "sigma": "covariance_matrix"}),
    ("", "QuantizedDistribution", {"lower_cutoff": "low", "upper_cutoff": "high"}),
    ("", "Independent", {"reduce_batch_ndims": "reinterpreted_batch_ndims"}),
    ("", "PoissonLogNormalQuadratureCompound VectorDiffeomixture", {"quadrature_polynomial_degree": "quadrature_size"}),
    ("", "normal_conjugates_known_scale_posterior normal_conjugates_known_scale_predictive", {"sigma": "scale"}),
):  # fmt: skip
    _names = [f"tf.distributions.{name}" for name in _kept.split()] + [f"{_HERE}.{name}" for name in _removed.split()]
    keywords(" ".join(_names), **_renamed)
    if not {"reduce_batch_ndims", "quadrature_polynomial_degree"} & _renamed.keys():
        clue(" ".join(_names), "Gives a distribution the parameter names of 1.0.", "-1.0",
             when=lambda use, old=_renamed: old.keys() & use.keywords.keys())  # fmt: skip

absent(f"{_HERE}.estimator_head_distribution_regression", "a model_fn whose loss is -distribution.log_prob(labels)")


@provides(f"{_HERE}.kl", modern="tf.distributions.kl_divergence")
def kl(dist_a: Any, dist_b: Any, allow_nan_stats: bool | None = None, name: str | None = None,
       allow_nan: bool = False) -> Any:  # fmt: skip
    """The Kullback-Leibler divergence. Until 1.0, a NaN was an error by default."""
    lenient = allow_nan or not target.within("-1.0") if allow_nan_stats is None else allow_nan_stats
    return tf.distributions.kl_divergence(dist_a, dist_b, lenient, name)


@fallback("distribution-modules", f"{_HERE}.python.ops {_HERE}.python.ops.*", modern="tensorflow_probability")
def in_package(module: str, name: str) -> Any:
    """Each distribution and bijector had a module of its own, such as `python.ops.normal`."""
    from tfcompat_legacy.runtime import overlay

    home = f"{_HERE}.bijectors" if ".bijector" in module else _HERE
    try:
        return overlay.resolve(f"{home}.{name}")
    except AttributeError:
        if not name.islower():
            raise
        return overlay.resolve(home)
