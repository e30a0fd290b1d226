"""From a call to its events and metrics."""
