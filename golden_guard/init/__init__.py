"""What `init` does: reads code that exists, and drafts the twin that it makes."""
