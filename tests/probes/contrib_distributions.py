"""tf.contrib.distributions."""

import numpy as np
import tensorflow as tf
from probing import before, initialize, probe, run, tensor, variables

LOC, SCALE, CHANCES, COUNTS = [0.5, -1.0], [1.5, 0.7], [0.25, 0.75], [1.0, 2.0]
LOWER, COVARIANCE, FACTOR = [[1.0, 0.0], [0.5, 2.0]], [[2.0, 0.5], [0.5, 1.0]], [[1.0], [0.5]]


def described(distribution, at, statistics="", seeded=True):
    """Shapes, the density at a point, the named methods, and seeded samples."""
    found = [distribution.get_batch_shape(), distribution.get_event_shape()] if before("1.1") else [
        distribution.batch_shape, distribution.event_shape]  # fmt: skip
    found = [shape.as_list() for shape in found] + [distribution.log_prob(at)]
    for name in statistics.split():
        found.append(getattr(distribution, name)(*([at] if name.endswith(("cdf", "function", "quantile")) else [])))
    if seeded:
        sample = distribution.sample(2, seed=7)
        found += [sample.get_shape().as_list(), sample]
    return run_together(found)


def run_together(found):
    computed = iter(run([item for item in found if isinstance(item, tf.Tensor)]))
    return [next(computed) if isinstance(item, tf.Tensor) else item for item in found]


def coin(ds):
    return ds.Categorical(probs=CHANCES)


def diagonal(entries):
    home = tf.linalg if hasattr(tf.linalg, "LinearOperatorDiag") else tf.contrib.linalg
    return home.LinearOperatorDiag(entries, is_positive_definite=True)


def blend(ds, spread):
    scales = [diagonal(x) for x in (SCALE, COUNTS)]
    return ds.VectorDiffeomixture([0.5], spread, ds.Normal(0.0, 1.0), [None, LOC], scales, 3)


MOMENTS = "mean variance mode "
SINCE_1_4 = {
    "softplus_normal": lambda ds: described(ds.NormalWithSoftplusScale(LOC, LOC), SCALE, "stddev"),
    "binomial": lambda ds: described(ds.Binomial(4.0, probs=CHANCES), COUNTS, MOMENTS + "cdf", False),
    "chi2": lambda ds: described(ds.Chi2WithAbsDf([-3.5, 4.0]), SCALE, "mean entropy"),
    "constant": lambda ds: described(ds.Deterministic(LOC, 0.1), [0.55, -2.0], "mean cdf"),
    "constants": lambda ds: described(ds.VectorDeterministic(LOC), LOC, "mode"),
    "geometric": lambda ds: described(ds.Geometric(probs=CHANCES), COUNTS, MOMENTS + "cdf entropy"),
    "inverse_gamma": lambda ds: described(
        ds.InverseGammaWithSoftplusConcentrationRate([3.0, 0.0], LOC), SCALE, MOMENTS + "cdf entropy"),
    "logistic": lambda ds: described(ds.Logistic(LOC, SCALE), SCALE, MOMENTS + "cdf survival_function entropy"),
    "negative_binomial": lambda ds: described(ds.NegativeBinomial(3.0, LOC), COUNTS, MOMENTS + "cdf"),
    "one_hot": lambda ds: described(ds.OneHotCategorical([LOC, SCALE]), [[0, 1], [1, 0]], "mode entropy covariance"),
    "poisson": lambda ds: described(ds.Poisson(SCALE), COUNTS, MOMENTS + "cdf"),
    "relaxed_bernoulli": lambda ds: described(ds.RelaxedBernoulli(0.5, LOC), CHANCES),
    "relaxed_one_hot": lambda ds: described(ds.RelaxedOneHotCategorical(0.5, [LOC]), [CHANCES]),
    "exp_relaxed": lambda ds: described(ds.ExpRelaxedOneHotCategorical(2.0, LOC), np.log(CHANCES).astype("f")),
    "skewed": lambda ds: described(ds.SinhArcsinh(LOC, SCALE, 0.3, 1.5), SCALE, "cdf"),
    "diagonal": lambda ds: described(
        ds.MultivariateNormalDiag([LOC, SCALE], SCALE, 0.5), SCALE, MOMENTS + "covariance entropy"),
    "softplus_diagonal": lambda ds: described(ds.MultivariateNormalDiagWithSoftplusScale(LOC, LOC), SCALE),
    "low_rank": lambda ds: described(
        ds.MultivariateNormalDiagPlusLowRank(LOC, SCALE, None, FACTOR, [2.0]), SCALE, "stddev"),
    "full": lambda ds: described(ds.MultivariateNormalFullCovariance(LOC, COVARIANCE), [SCALE, LOC], "covariance"),
    "exponentials": lambda ds: described(ds.VectorExponentialDiag(LOC, SCALE), COUNTS, MOMENTS),
    "laplaces": lambda ds: described(ds.VectorLaplaceDiag(LOC, scale_identity_multiplier=2.0), COUNTS, MOMENTS),
    "skewed_vector": lambda ds: described(ds.VectorSinhArcsinhDiag(LOC, SCALE, None, 0.3, 1.5), SCALE),
    "wishart": lambda ds: described(
        ds.WishartFull(4.0, COVARIANCE), [[1.0, 0.2], [0.2, 3.0]], MOMENTS + "entropy mean_log_det scale"),
    "wishart_roots": lambda ds: described(ds.WishartCholesky(4.0, LOWER, True), LOWER, "mean"),
    "mixture": lambda ds: described(
        ds.Mixture(ds.Categorical([LOC, SCALE]), [ds.Normal(LOC, 1.0), ds.Laplace(SCALE, SCALE)]),
        COUNTS, "mean stddev log_cdf entropy_lower_bound"),
    "same_family": lambda ds: described(
        ds.MixtureSameFamily(coin(ds), ds.MultivariateNormalDiag([LOC, SCALE], SCALE)), LOC,
        "mean variance covariance", False),
    "independent": lambda ds: described(ds.Independent(ds.Normal([LOC, SCALE], 2.0)), LOC, MOMENTS + "entropy"),
    "quantized": lambda ds: described(
        ds.QuantizedDistribution(ds.Normal(LOC, SCALE), -1.0, 2.0), COUNTS, "cdf log_survival_function"),
    "compound": lambda ds: described(
        ds.PoissonLogNormalQuadratureCompound(LOC, SCALE, 4), COUNTS, "mean variance", False),
    "blend": lambda ds: described(blend(ds, [2.0]), SCALE, "mean covariance", False),
    "log_normal": lambda ds: described(
        ds.TransformedDistribution(ds.Normal(LOC, SCALE), ds.bijectors.Exp()), SCALE, "cdf"),
    "copies": lambda ds: described(
        ds.TransformedDistribution(ds.Normal(LOC, SCALE), ds.bijectors.Affine(scale_tril=LOWER), event_shape=[2]),
        [COUNTS, SCALE], "entropy"),
    "divergences": lambda ds: [
        ds.kl_divergence(ds.MultivariateNormalDiag(LOC, SCALE), other)
        for other in (ds.MultivariateNormalDiag(SCALE), ds.MultivariateNormalTriL(SCALE, LOWER))
    ] + [ds.kl_divergence(ds.OneHotCategorical(LOC), ds.OneHotCategorical(SCALE))],
}  # fmt: skip


@probe("1.4", "1.15", cases=SINCE_1_4, tolerance=5e-4)
def since_1_4(case):
    return case(tf.contrib.distributions)


LATER = {
    "cauchy": lambda ds: described(ds.Cauchy(LOC, SCALE), CHANCES, "mean mode cdf quantile entropy"),
    "half_normal": lambda ds: described(ds.HalfNormal(SCALE), CHANCES, MOMENTS + "cdf quantile entropy"),
    "kumaraswamy": lambda ds: described(ds.Kumaraswamy([2.0, 3.0], SCALE), CHANCES, MOMENTS + "cdf entropy", False),
    "reshaped": lambda ds: described(ds.BatchReshape(ds.Normal(LOC, SCALE), [2, 1]), FACTOR, MOMENTS + "entropy"),
    "autoregressive": lambda ds: described(
        ds.Autoregressive(lambda x: ds.Independent(ds.Normal(x[..., :1] * [0.0, 1.0], 1.0), 1), tf.zeros([2])), LOC),
    "folded": lambda ds: described(
        ds.TransformedDistribution(ds.Normal(LOC, SCALE), ds.bijectors.AbsoluteValue()), SCALE),
    "copied": lambda ds: described(ds.MultivariateNormalDiag(LOC, SCALE).copy(loc=SCALE), LOC),
    "grids": lambda ds: [
        scheme(tf.constant(LOC[:1]), tf.constant(SCALE[:1]), 2)
        for scheme in (ds.quadrature_scheme_lognormal_gauss_hermite, ds.quadrature_scheme_softmaxnormal_quantiles)
    ],
    "percentiles": lambda ds: [
        ds.percentile(tensor(2, 3, 2), 30, *options) for options in ((), (1, "lower"), ([0, -1], "higher", True))
    ],
    "correlation": lambda ds: [
        ds.auto_correlation(tensor(5, 2), 0, 2), ds.auto_correlation(tensor(3), center=False, normalize=False)
    ],
    "helpers": lambda ds: [
        ds.fill_triangular_inverse(ds.fill_triangular(tensor(3))), ds.softplus_inverse(SCALE),
        ds.tridiag([1.0], LOC, [2.0]), ds.reduce_weighted_logsumexp(LOC, SCALE),
        ds.matrix_diag_transform(LOWER, tf.exp), ds.SeedStream(1, "salt")() % 1000,
    ],
}  # fmt: skip


@probe("1.15", cases=LATER, tolerance=5e-4)
def later(case):
    return case(tf.contrib.distributions)


FIRST = {
    "normal": lambda ds: described(ds.Normal(mu=LOC, sigma=SCALE), SCALE, "std"),
    "softplus_normal": lambda ds: described(ds.NormalWithSoftplusSigma(mu=LOC, sigma=LOC), SCALE),
    "bernoulli": lambda ds: described(ds.Bernoulli(p=CHANCES), [0, 1]),
    "sigmoid": lambda ds: described(ds.BernoulliWithSigmoidP(p=LOC), [0, 1]),
    "beta": lambda ds: described(ds.BetaWithSoftplusAB(a=LOC, b=SCALE), CHANCES),
    "binomial": lambda ds: described(ds.Binomial(n=3.0, p=CHANCES), COUNTS, "", False),
    "categorical": lambda ds: described(ds.Categorical(p=CHANCES), 1, "", False),
    "dirichlet": lambda ds: described(ds.Dirichlet(alpha=SCALE), CHANCES, "variance"),
    "counts": lambda ds: described(ds.DirichletMultinomial(n=3.0, alpha=SCALE), COUNTS, "variance", False),
    "multinomial": lambda ds: described(ds.Multinomial(n=3.0, p=CHANCES), COUNTS, "variance", False),
    "exponential": lambda ds: described(ds.ExponentialWithSoftplusLam(lam=LOC), SCALE),
    "gamma": lambda ds: described(ds.GammaWithSoftplusAlphaBeta(alpha=SCALE, beta=LOC), SCALE),
    "inverse_gamma": lambda ds: described(ds.InverseGammaWithSoftplusAlphaBeta(alpha=SCALE, beta=LOC), SCALE),
    "laplace": lambda ds: described(ds.LaplaceWithSoftplusScale(LOC, LOC), SCALE),
    "poisson": lambda ds: described(ds.Poisson(lam=SCALE), COUNTS, "", False),
    "student": lambda ds: described(ds.StudentTWithAbsDfSoftplusSigma(df=3.0, mu=LOC, sigma=LOC), SCALE),
    "uniform": lambda ds: described(ds.Uniform(a=LOC, b=SCALE), CHANCES),
    "diagonal": lambda ds: described(ds.MultivariateNormalDiag(LOC, SCALE, False), SCALE, "variance sigma_det"),
    "softplus_diagonal": lambda ds: described(ds.MultivariateNormalDiagWithSoftplusStDev(LOC, diag_stdev=LOC), LOC),
    "cholesky": lambda ds: described(ds.MultivariateNormalCholesky(mu=LOC, chol=LOWER), SCALE, "entropy"),
    "full": lambda ds: described(ds.MultivariateNormalFull(mu=LOC, sigma=COVARIANCE), SCALE),
    "low_rank": lambda ds: described(ds.MultivariateNormalDiagPlusVDVT(LOC, SCALE, FACTOR), SCALE),
    "quantized": lambda ds: described(ds.QuantizedDistribution(ds.Normal(LOC, SCALE), lower_cutoff=0.0), COUNTS),
    "log_normal": lambda ds: described(ds.TransformedDistribution(ds.Normal(LOC, SCALE), ds.bijector.Exp()), SCALE),
}


@probe("0.12", "1.0", cases=FIRST, tolerance=5e-4)
def first_names(case):
    return case(tf.contrib.distributions)


@probe("0.12", "1.0")
def first_attributes():
    ds = tf.contrib.distributions
    normal, vector, beta = ds.Normal(LOC, SCALE), ds.MultivariateNormalDiag(LOC, SCALE), ds.Beta(SCALE, COUNTS)
    belief = ds.normal_conjugates_known_sigma_posterior(normal, sigma=tf.constant(2.0), s=tf.constant(3.0), n=4)
    guess = ds.normal_conjugates_known_sigma_predictive(normal, tf.constant(2.0), tf.constant(3.0), 4)
    return run_together([
        normal.pdf(LOC), normal.batch_shape(), vector.event_shape(), vector.mu, vector.sigma, beta.a, beta.b,
        ds.Bernoulli(LOC).log_pmf([1, 0]), ds.kl(normal, belief), guess.sigma, normal.is_continuous,
        normal.is_reparameterized, ds.Poisson(SCALE).is_continuous,
    ])  # fmt: skip


@probe("0.12")
def first_helpers():
    ds = tf.contrib.distributions
    matrix, util = ds.operator_pd_full.OperatorPDFull(COVARIANCE), ds.distribution_util
    run([util.assert_close(1.0, 1.0), util.assert_integer_form(COUNTS), util.assert_symmetric(COVARIANCE)])

    class Own(ds.Distribution):
        def __init__(self):
            super(Own, self).__init__(
                dtype=tf.float32,
                is_continuous=False,
                is_reparameterized=True,
                validate_args=False,
                allow_nan_stats=True,
            )

        def _get_batch_shape(self):
            return tf.TensorShape([None])

        def _batch_shape(self):
            return tf.constant([3])

    return (
        matrix.log_det(), matrix.solve(FACTOR), matrix.sqrt_matmul(FACTOR), matrix.inv_quadratic_form_on_vectors(LOC),
        ds.operator_pd_cholesky.OperatorPDCholesky(LOWER).to_dense(), util.log_combinations(3.0, COUNTS),
        util.pick_vector(False, [1], [2, 3]), util.rotate_transpose(FACTOR, 1), util.gen_new_seed(1, "salt"),
        util.fill_lower_triangular(tensor(6)), util.get_logits_and_prob(p=CHANCES),
        ds.bijector.ScaleAndShift(1.0, 2.0).forward(LOC), ds.bijector.ScaleAndShift(LOC, LOWER, 1).inverse(SCALE),
        Own().batch_shape(), Own().get_batch_shape().as_list(), Own().is_continuous, Own().is_reparameterized,
    )  # fmt: skip


@probe("1.4", "1.15")
def plain_and_softplus_families():
    ds = tf.contrib.distributions
    families = [
        ds.Chi2(SCALE), ds.Exponential(SCALE), ds.ExponentialWithSoftplusRate(LOC), ds.Gamma(SCALE, COUNTS),
        ds.GammaWithSoftplusConcentrationRate(LOC, SCALE), ds.InverseGamma(SCALE, COUNTS), ds.StudentT(3.0, LOC, SCALE),
        ds.StudentTWithAbsDfSoftplusScale(-3.0, LOC, LOC), ds.BetaWithSoftplusConcentration(LOC, SCALE),
        ds.normal_conjugates_known_scale_posterior(ds.Normal(LOC, SCALE), tf.constant(2.0), tf.constant(1.0), 3),
        ds.normal_conjugates_known_scale_predictive(ds.Normal(LOC, SCALE), tf.constant(2.0), tf.constant(1.0), 3),
    ]  # fmt: skip
    kinds = [family.reparameterization_type for family in (ds.Logistic(LOC, SCALE), ds.Poisson(SCALE))]
    flags = kinds == [ds.FULLY_REPARAMETERIZED, ds.NOT_REPARAMETERIZED], isinstance(kinds[0], ds.ReparameterizationType)
    return run([family.log_prob(CHANCES) for family in families]), flags


@probe("1.4", "1.15")
def own_distribution():
    ds = tf.contrib.distributions

    class Shifted(ds.ConditionalDistribution):
        def __init__(self):
            super(Shifted, self).__init__(tf.float32, ds.NOT_REPARAMETERIZED, False, True)

        def _log_prob(self, x, by):
            return by - x

    ds.RegisterKL(Shifted, ds.Logistic)(lambda first, second, name=None: second.loc)
    return Shifted().log_prob(LOC, by=1.0), ds.kl_divergence(Shifted(), ds.Logistic(LOC, SCALE))


@probe("1.4", "1.15")
def unknown_batch_size():
    """As in a variational autoencoder, or a policy."""
    from tensorflow.contrib.distributions.python.ops import mvn_diag

    ds, loc = tf.contrib.distributions, tf.placeholder(tf.float32, [None, 2])
    vector = mvn_diag.MultivariateNormalDiag(loc, tf.exp(loc))
    mixture = ds.Mixture(ds.Categorical(loc), [vector, ds.MultivariateNormalDiag(-loc)])
    sample = vector.sample(seed=3)
    loss = ds.kl_divergence(vector, ds.MultivariateNormalDiag(tf.zeros(2))) - ds.Independent(
        ds.Bernoulli(sample), 1).log_prob([1, 0]) - mixture.log_prob(sample)  # fmt: skip
    shapes = [x.get_shape().as_list() for x in (sample, mixture.sample(3), vector.log_prob(loc), vector.mean())]
    return shapes, run([loss, tf.gradients(loss, loc)], {loc: [LOC, SCALE, CHANCES]})


@probe("1.4", "1.15")
def moving_statistics():
    ds, log_mean = tf.contrib.distributions, tf.Variable(0.0, trainable=False, name="log_mean")
    updates = ds.moving_mean_variance(tf.constant(LOC), 0.8), ds.assign_log_moving_mean_exp(log_mean, 2.0, 0.8)
    initialize()
    return variables(), run(updates)


def mapped(bijector, x, rank=1):
    """Both directions and both Jacobians. Fresh tensors keep the bijector from answering out of its cache."""
    x = tf.convert_to_tensor(x)
    y, extra = bijector.forward(x), [] if before("1.9") else [rank]
    gained = [] if before("1.9") else [rank + y.shape.ndims - x.shape.ndims]
    found = [y, bijector.inverse(y + 0), bijector.inverse_log_det_jacobian(y + 0, *gained)]
    found.append(bijector.forward_log_det_jacobian(x + 0, *extra))
    initialize()
    return run(found), variables()


BIJECTORS = {
    "identity": lambda b: mapped(b.Identity(), LOC),
    "exp": lambda b: mapped(b.Exp(1) if before("1.9") else b.Exp(), [LOC]),
    "softplus": lambda b: mapped(b.Softplus(hinge_softness=2.0), LOC),
    "sigmoid": lambda b: mapped(b.Invert(b.Sigmoid()), CHANCES),
    "power": lambda b: mapped(b.PowerTransform(0.5), LOC),
    "sinh": lambda b: mapped(b.SinhArcsinh(0.3, 1.5), LOC),
    "affine": lambda b: mapped(b.Affine(LOC, 2.0, SCALE, LOWER), [SCALE]),
    "multiple": lambda b: mapped(b.Affine(1.0, 2.0), [SCALE]),
    "operator": lambda b: mapped(b.AffineLinearOperator(LOC, diagonal(SCALE)), SCALE),
    "softmax": lambda b: mapped(b.SoftmaxCentered(), LOC),
    "outer": lambda b: mapped(b.CholeskyOuterProduct(), [LOWER], 2),
    "centered": lambda b: mapped(b.SigmoidCentered(), LOC) if before("1.8") else None,
    "chain": lambda b: mapped(b.Chain([b.Exp(), b.Softplus()]), LOC),
    "inline": lambda b: mapped(
        b.Inline(tf.exp, tf.log, lambda y: -tf.log(y), lambda x: x,
                 **({} if before("1.9") else {"forward_min_event_ndims": 0})), LOC),
}  # fmt: skip


@probe("1.4", "1.15", cases=BIJECTORS, tolerance=5e-4)
def bijectors(case):
    return case(tf.contrib.distributions.bijectors)


LATER_BIJECTORS = {
    "scalars": lambda b: mapped(b.Chain([b.AffineScalar(LOC, 2.0), b.Square(), b.Gumbel(0.5), b.Softsign()]), LOC),
    "kumaraswamy": lambda b: mapped(b.Kumaraswamy(2.0, 3.0), CHANCES),
    "ordered": lambda b: mapped(b.Chain([b.Permute([1, 0]), b.Ordered()]), CHANCES),
    "reshape": lambda b: mapped(b.Reshape([2, 1], [2]), [LOC]),
    "triangle": lambda b: mapped(b.ScaleTriL(), tensor(3)),
    "inverse": lambda b: mapped(b.MatrixInverseTriL(), LOWER, 2),
    "normalization": lambda b: mapped(b.BatchNormalization(training=False), tensor(3, 1)),
}  # fmt: skip


@probe("1.15", cases=LATER_BIJECTORS, tolerance=5e-4)
def later_bijectors(case):
    return case(tf.contrib.distributions.bijectors)


# From 1.9, the sign of their forward Jacobians depends on the graph optimizer.
FLOWS = {
    "masked": lambda b: mapped(
        b.MaskedAutoregressiveFlow(b.masked_autoregressive_default_template([4], activation=tf.tanh)), [LOC]),
    "coupling": lambda b: mapped(b.RealNVP(1, b.real_nvp_default_template([2])), [LOC]),
}  # fmt: skip


@probe("1.8", cases=FLOWS, tolerance=5e-4)
def flows(case):
    return case(tf.contrib.distributions.bijectors)


@probe("1.15")
def autoregressive_masks():
    b = tf.contrib.distributions.bijectors
    b.masked_dense(tensor(1, 4), 5, 2, True, tf.ones_initializer())
    initialize(pin=False)
    return tf.trainable_variables()[0]


@probe("1.4", "1.15")
def own_bijector():
    ds = tf.contrib.distributions
    base = tf.distributions.bijectors.Bijector if before("1.9") else ds.bijectors.Bijector

    class Cube(base):
        def __init__(self):
            super(Cube, self).__init__(**{"event_ndims" if before("1.9") else "forward_min_event_ndims": 1})

        def _forward(self, x, power=3):
            return x**power

        def _inverse(self, y, power=3):
            return y ** (1.0 / power)

        def _inverse_log_det_jacobian(self, y, power=3):
            return tf.reduce_sum(tf.log(y ** (1.0 / power - 1) / power), -1)

    class Conditional(ds.bijectors.ConditionalBijector, Cube):
        pass

    loc = tf.constant(LOC)
    noise = ds.MultivariateNormalDiag(loc, SCALE)
    density = ds.TransformedDistribution(noise, ds.bijectors.Chain([Cube(), ds.bijectors.Affine(1.0)])).log_prob(SCALE)
    conditional = ds.ConditionalTransformedDistribution(noise, Conditional())
    return density, tf.gradients(density, loc), conditional.log_prob(SCALE, bijector_kwargs={"power": 5})
