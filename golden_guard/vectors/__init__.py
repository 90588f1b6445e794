"""What is frozen: the model, its JSON and header, the stamp, and what differs between two."""
