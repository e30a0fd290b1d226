"""English. Its files also stand in for any that another language lacks."""
