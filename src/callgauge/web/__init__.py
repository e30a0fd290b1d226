"""What the two web apps share: one guarded server, and what builds their pages."""
