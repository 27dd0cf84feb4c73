"""The machinery that applies rules: import hooks, the overlay and the target version. It knows no rule."""
