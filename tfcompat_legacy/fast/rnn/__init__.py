"""Stock cells, run as compiled loops. Their mathematics is read from the ops that they build."""
