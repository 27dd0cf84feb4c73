"""What changed between versions, one topic a file. No file here may import TensorFlow as it loads."""
