"""Training and validation in words and figures."""
