"""Why the C is wrong, inferred from the pattern of differences. A wrong hint is worse than none.

`scenes.py` reads the scenes of one build, and `builds.py` compares builds.
"""
