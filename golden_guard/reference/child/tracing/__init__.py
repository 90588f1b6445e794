"""Records the values that the reference works out, and which of them each one comes from."""
