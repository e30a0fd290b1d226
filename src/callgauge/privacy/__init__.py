"""What is personal, and masking it in text and sound."""
