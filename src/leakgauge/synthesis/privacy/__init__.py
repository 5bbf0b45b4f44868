"""Noise, its cost, and the one gate through which counts of private rows pass."""
