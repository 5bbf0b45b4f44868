"""The default generator: a network of noisy marginals."""
