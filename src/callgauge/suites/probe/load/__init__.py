"""`probe --load`: the agent at each number of calls at once, and where it gives way."""
