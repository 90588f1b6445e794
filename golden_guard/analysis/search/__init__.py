"""Inputs that nobody wrote: making them up, simplifying them, and asking the reference."""
