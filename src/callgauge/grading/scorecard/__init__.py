"""A scorecard's verdicts on a whole call: its checks, its reason and its outcome."""
