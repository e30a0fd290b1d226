"""`refit`: fit the turn judge to one's own calls."""
