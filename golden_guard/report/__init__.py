"""Views of a result: terminal, Markdown and JSON. They decide nothing."""
