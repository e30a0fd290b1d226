"""The scenario editor's side of the server. The page holds the work until it is saved."""
