# The files of one program are judged together, so each hook runs as one process.
- id: tfcompat-legacy-check
  name: tfcompat-legacy check
  description: List the old TensorFlow spellings in scripts and notebooks.
  entry: tfcompat-legacy check
  language: python
  types_or: [python, jupyter]
  require_serial: true

- id: tfcompat-legacy-fix
  name: tfcompat-legacy fix
  description: Rewrite old TensorFlow spellings to those of tf.compat.v1.
  entry: tfcompat-legacy fix
  language: python
  types_or: [python, jupyter]
  require_serial: true
