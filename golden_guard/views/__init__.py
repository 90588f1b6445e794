"""Views of a result: terminal, Markdown, JSON and JUnit. They decide nothing."""
