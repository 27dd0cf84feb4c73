"""What the runtime does for whole classes of names, from data/history.tsv or from the source itself."""

from tfcompat_legacy.runtime.table import general

general("import", "`import tensorflow` gives the old namespace.", "import tensorflow.compat.v1")
general("legacy-keras", "The layers, the RNN cells and `tf.keras` are those of Keras 2.", "TF_USE_LEGACY_KERAS=1")
general("moved-name", "A name that is gone stands for the same object's main name.", "the main name")
general("old-signature", "Positional arguments are read in the target version's order.", "keywords")
general("python2", "Python 2 is translated as it loads.", "Python 3")
general("missing", "A name that neither TensorFlow 2 nor this package has raises an error that says so.", "")
