"""tf.contrib.training. The training and evaluation loops are tf-slim's."""

from tfcompat_legacy.contrib._exports import TF_SLIM, export

export(globals(), {
    ".assignments": "parse_values",
    ".bucketing": "bucket bucket_by_sequence_length",
    ".feeding": "FailureTolerator Feeder FeedingQueueRunner",
    ".hparams": "HParams",
    ".placement": "GreedyLoadBalancingStrategy RandomStrategy byte_size_load_fn",
    ".sampling": "rejection_sample resample_at_rate stratified_sample weighted_resample",
    ".state_saver": "NextQueuedSequenceBatch SequenceQueueingStateSaver batch_sequences_with_states",
    "tfcompat_legacy.private.contrib_misc": "make_all",
    TF_SLIM + "training.evaluation": """
        StopAfterNEvalsHook SummaryAtEndHook checkpoints_iterator evaluate_once evaluate_repeatedly
        get_or_create_eval_step wait_for_new_checkpoint""",
    TF_SLIM + "training.training": """
        add_gradients_summaries clip_gradient_norms clip_gradient_norms_fn create_train_op multiply_gradients train""",
})  # fmt: skip
