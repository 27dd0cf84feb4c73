"""What a probe uses. Probes run on real old TensorFlow (Python 2.7 and 3.6 too) and under the shim."""

import base64
import collections

import numpy as np
import tensorflow as tf

RELEASES = ["0.12"] + ["1.%d" % minor for minor in range(16)]
PROBES = collections.defaultdict(collections.OrderedDict)
# Three by four pixels of noise, with subsampled colour.
JPEG = base64.b64decode(
    "/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAMCAgMCAgMDAwMEAwMEBQgFBQQEBQoHBwYIDAoMDAsKCwsNDhIQDQ4RDgsLEBYQERMUFRUVDA8XGBYU"
    "GBIUFRT/2wBDAQMEBAUEBQkFBQkUDQsNFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBT/wAARCAADAAQD"
    "ASIAAhEBAxEB/8QAFQABAQAAAAAAAAAAAAAAAAAAAAf/xAAgEAABAwQCAwAAAAAAAAAAAAABAgMFAAQGBwgREiJB/8QAFQEBAQAAAAAAAAAAAAAA"
    "AAAAAwb/xAAfEQEAAgEDBQAAAAAAAAAAAAABAgQDAAURMUJSYXH/2gAMAwEAAhEDEQA/AKVxT1Him1tZXEnlEYqSvrOTfj2XU3bzHTDYQUJIaWkK"
    "I8j7EFR+k9ClKUNzd9xr2MmLDZnGIvATkB8B1PYL1pgrll1l3Pk+9f/Z"
)


def probe(*versions, **options):
    """Compare the function's result with that of each version, or with none named, of each that can run it.

    `cases` maps names to arguments, for one probe each. `tolerance` is relative.
    """

    def register(function):
        cases = options.get("cases") or {None: None}
        for case in sorted(cases, key=str):
            name = function.__name__ if case is None else "%s[%s]" % (function.__name__, case)
            call = function if case is None else lambda argument=cases[case]: function(argument)
            PROBES[function.__module__][name] = (call, versions, options.get("tolerance", 1e-4))
        return function

    return register


def expressions(lines, namespace, **options):
    """A probe for each line of text: an expression, computed after the variables that it makes are initialized."""

    def value(line):
        result = eval(line, dict(namespace))
        initialize()
        return result

    value.__module__ = namespace["__name__"]
    probe(cases={line: line for line in lines.strip().splitlines()}, **options)(value)


def before(version):
    """Whether the TensorFlow that is running is older than `version`."""
    return [int(n) for n in tf.__version__.split(".")[:2]] < [int(n) for n in version.split(".")]


def unless(first, last):
    """Leave these releases out of a probe that names none."""
    if tf.__version__.split(".")[:2] in [
        v.split(".") for v in RELEASES[RELEASES.index(first) : RELEASES.index(last) + 1]
    ]:
        raise NotImplementedError("left out")
    return True


def array(*shape, **options):
    """Fixed float32 values between -1 and 1."""
    return np.random.RandomState(options.get("seed", 0)).uniform(-1, 1, shape).astype(np.float32)


def tensor(*shape, **options):
    return tf.constant(array(*shape, **options))


def run(fetches, feed_dict=None):
    return tf.get_default_session().run(fetches, feed_dict)


def initialize(pin=True):
    """Initialize everything. Pinned, the trainable variables get fixed values, in the order they were made."""
    run([tf.global_variables_initializer(), tf.local_variables_initializer()])
    pinned = tf.trainable_variables() if pin else []
    values = [array(*variable.get_shape().as_list(), seed=index + 1) / 2 for index, variable in enumerate(pinned)]
    starts = [variable.initializer.inputs[1] for variable in pinned]
    if len(set(starts)) == len(starts):
        run([variable.initializer for variable in pinned], dict(zip(starts, values)))
        return
    for variable, start, value in zip(pinned, starts, values):  # some share their initial value
        run(variable.initializer, {start: value})


def variables():
    """Each global variable's name and shape, in order."""
    return ["%s %s" % (v.op.name, [int(n) for n in v.get_shape()]) for v in tf.global_variables()]


def raises(function, *args, **kwargs):
    """The name of the error that the call raises, or None."""
    try:
        function(*args, **kwargs)
    except Exception as error:
        return type(error).__name__


def plain(value):
    """`value` as JSON's types, with its tensors computed."""
    if isinstance(value, (tf.Tensor, tf.Variable, tf.SparseTensor)):
        value = run(value)
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): plain(value[key]) for key in sorted(value)}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, complex):
        return plain([value.real, value.imag])
    if isinstance(value, float):
        return float("%.7g" % value)
    return value.decode("latin-1") if isinstance(value, bytes) else value


def observe(function):
    """The result of one probe, run in a graph and a session of its own."""
    config = tf.ConfigProto()
    if hasattr(getattr(config.graph_options, "rewrite_options", None), "disable_meta_optimizer"):
        config.graph_options.rewrite_options.disable_meta_optimizer = True  # it takes most of a small run's time
    with tf.Graph().as_default(), tf.Session(config=config):
        np.random.seed(0)
        (tf.train.SummaryWriterCache if before("1.0") else tf.summary.FileWriterCache).clear()
        return plain(function())
