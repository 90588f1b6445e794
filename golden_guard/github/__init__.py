"""GitHub: its REST API, the event that started a run, and the runner's own files."""
