"""Learners, metrics, statistics, and the one function that measures a gap."""
