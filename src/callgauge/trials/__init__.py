"""The one runner of live trials: limits, lanes, retries, resuming, progress and clusters."""
