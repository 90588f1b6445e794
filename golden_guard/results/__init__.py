"""What a command found, and how the results of several jobs are merged."""
