"""tf.contrib.estimator: heads, extenders, and the names that later moved to tf.estimator."""

from tfcompat_legacy.contrib.estimator import extenders, heads
from tfcompat_legacy.contrib.estimator.extenders import *  # noqa: F403
from tfcompat_legacy.contrib.estimator.heads import *  # noqa: F403
from tfcompat_legacy.private import estimator as private
from tfcompat_legacy.restored.estimator.repairs import api

_MOVED = {
    api: "BaselineEstimator DNNEstimator DNNLinearCombinedEstimator LinearEstimator add_metrics",
    api.experimental: """InMemoryEvaluatorHook call_logit_fn make_early_stopping_hook make_stop_at_checkpoint_step_hook
        stop_if_higher_hook stop_if_lower_hook stop_if_no_decrease_hook stop_if_no_increase_hook""",
    private: "SavedModelEstimator read_eval_metrics",
}
_moved = {name: getattr(home, name) for home, names in _MOVED.items() for name in names.split()}
_moved["build_supervised_input_receiver_fn_from_input_fn"] = private.supervised_receiver
globals().update(_moved)

__all__ = [*extenders.__all__, *heads.__all__, *_moved]
