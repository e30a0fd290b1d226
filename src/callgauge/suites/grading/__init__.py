"""`grade`, `calibrate` and `scenario check`: what they show."""
