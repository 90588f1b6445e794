def scene_computed():
    """A scene from Python."""
    return [1 / 3, -2]
