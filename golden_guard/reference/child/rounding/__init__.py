"""Runs the reference as a float32 program might: with rounding noise on each value it computes.

This is stochastic arithmetic. The project's modules are rewritten so that each operator and call
goes through `hooks`, and `draws` runs them once for each seed. docs/tolerances.md gives the method.
"""
