"""tf.contrib.distributions. What tf.distributions still has resolves there, and the rest is built on it."""

from tfcompat_legacy.contrib._exports import export
from tfcompat_legacy.contrib.distributions import first_interface
from tfcompat_legacy.private import distributions as private

export(globals(), {
    ".continuous": """
        Cauchy Chi2 Chi2WithAbsDf HalfNormal InverseGamma InverseGammaWithSoftplusConcentrationRate Kumaraswamy
        Logistic SinhArcsinh""",
    ".discrete": """
        BernoulliWithSigmoidProbs Binomial Deterministic Geometric NegativeBinomial OneHotCategorical Poisson
        VectorDeterministic""",
    ".mixtures": "Mixture MixtureSameFamily",
    ".quadrature": """
        PoissonLogNormalQuadratureCompound VectorDiffeomixture quadrature_scheme_lognormal_gauss_hermite
        quadrature_scheme_lognormal_quantiles quadrature_scheme_softmaxnormal_gauss_hermite
        quadrature_scheme_softmaxnormal_quantiles""",
    ".relaxed": "ExpRelaxedOneHotCategorical RelaxedBernoulli RelaxedOneHotCategorical",
    ".statistics": """
        SeedStream assign_log_moving_mean_exp assign_moving_mean_variance auto_correlation moving_mean_variance
        normal_conjugates_known_scale_posterior normal_conjugates_known_scale_predictive percentile""",
    ".transformed": "ConditionalDistribution ConditionalTransformedDistribution TransformedDistribution",
    ".vectors": """
        MultivariateNormalDiag MultivariateNormalDiagPlusLowRank MultivariateNormalDiagPlusVDVT
        MultivariateNormalDiagWithSoftplusScale MultivariateNormalFullCovariance MultivariateNormalTriL
        VectorExponentialDiag VectorLaplaceDiag VectorSinhArcsinhDiag""",
    ".wishart": "WishartCholesky WishartFull",
    ".wrappers": "Autoregressive BatchReshape Independent QuantizedDistribution",
    private.__name__: """
        BetaWithSoftplusConcentration ExponentialWithSoftplusRate GammaWithSoftplusConcentrationRate
        LaplaceWithSoftplusScale NormalWithSoftplusScale StudentTWithAbsDfSoftplusScale""",
    private.util.__name__: """
        fill_triangular fill_triangular_inverse matrix_diag_transform reduce_weighted_logsumexp softplus_inverse
        tridiag""",
})  # fmt: skip
first_interface.install()
