"""The `replay` suite: the customer of a recorded call, played to a live agent."""
