"""Putting a scorecard to the calls of a run, once their timing is stored."""
