"""The stochastic tensors of tf.contrib.bayesflow, which it had until 1.4."""

from tfcompat_legacy.contrib.bayesflow import stochastic_gradient_estimators, stochastic_graph, stochastic_tensor

__all__ = ["stochastic_gradient_estimators", "stochastic_graph", "stochastic_tensor"]
