"""Training on more than one machine. TensorFlow's own runtime does the rest."""

from tfcompat_legacy.runtime.table import supply

supply("tf.train.SyncReplicasOptimizer", "tfcompat_legacy.restored.sync_replicas:SyncReplicasOptimizer",
       versions="-0.12", summary="Takes `replica_id`, and sums the replicas' gradients.",
       modern="SyncReplicasOptimizer, with the learning rate times replicas_to_aggregate")  # fmt: skip
supply("tf.train.SyncReplicasOptimizerV2", "tf.train.SyncReplicasOptimizer", summary="Renamed.",
       modern="tf.train.SyncReplicasOptimizer")  # fmt: skip
