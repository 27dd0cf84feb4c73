"""Tools for leaving the shim: the report of what fired, check, fix and verify."""
