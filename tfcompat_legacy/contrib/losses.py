"""tf.contrib.losses, which take the predictions first."""

from tfcompat_legacy.contrib._exports import TF_SLIM, export

export(globals(), {
    TF_SLIM + "losses.loss_ops": """
        absolute_difference add_loss compute_weighted_loss cosine_distance get_losses get_regularization_losses
        get_total_loss hinge_loss log_loss mean_pairwise_squared_error mean_squared_error sigmoid_cross_entropy
        softmax_cross_entropy sparse_softmax_cross_entropy""",
}, metric_learning=TF_SLIM + "losses.metric_learning:")  # fmt: skip
