"""The k-means of tf.contrib.factorization."""

from __future__ import annotations

from typing import Any

from tfcompat_legacy.private import estimator as private
from tfcompat_legacy.restored.estimator.repairs import api
from tfcompat_legacy.runtime import target

__all__ = [
    "COSINE_DISTANCE", "KMEANS_PLUS_PLUS_INIT", "RANDOM_INIT", "SQUARED_EUCLIDEAN_DISTANCE", "KMeans",
    "KMeansClustering",
]  # fmt: skip

COSINE_DISTANCE = private.clustering.COSINE_DISTANCE
KMEANS_PLUS_PLUS_INIT = private.clustering.KMEANS_PLUS_PLUS_INIT
RANDOM_INIT = private.clustering.RANDOM_INIT
SQUARED_EUCLIDEAN_DISTANCE = private.clustering.SQUARED_EUCLIDEAN_DISTANCE


class KMeans(private.clustering.KMeans):  # type: ignore[name-defined]
    def _create_variables(self, num_clusters: Any) -> Any:
        variables = super()._create_variables(num_clusters)
        self._centers = variables[0]
        return variables

    def training_graph(self) -> tuple[Any, ...]:
        if target.within("-1.0"):
            raise NotImplementedError(
                "KMeans has the training graph of 1.1 and later, with an op that picks the centers."
            )
        *scores_and_state, init_op, training_op = super().training_graph()
        if target.within("1.4-1.4"):  # the one release that returned the centers too
            scores_and_state.append(self._centers)
        return *scores_and_state, init_op, training_op


class KMeansClustering(api.experimental.KMeans):  # type: ignore[name-defined]
    def __init__(self, num_clusters: int, model_dir: str | None = None, initial_clusters: Any = RANDOM_INIT,
                 distance_metric: str = SQUARED_EUCLIDEAN_DISTANCE, random_seed: int = 0, use_mini_batch: bool = True,
                 mini_batch_steps_per_iteration: int = 1, kmeans_plus_plus_num_retries: int = 2,
                 relative_tolerance: float | None = None, config: Any = None,
                 feature_columns: Any = None) -> None:  # fmt: skip
        super().__init__(num_clusters, model_dir, initial_clusters, distance_metric, random_seed, use_mini_batch,
                         mini_batch_steps_per_iteration, kmeans_plus_plus_num_retries, relative_tolerance, config,
                         feature_columns)  # fmt: skip
