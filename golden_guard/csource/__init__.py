"""Everything that reads C: its text, syntax, types and constants."""
