"""`grade`, `calibrate` and `scenario check`: what they store and show."""
