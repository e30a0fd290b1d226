"""`degrade`: write one degraded copy of a file."""
