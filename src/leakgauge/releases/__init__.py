"""Judging a released table beside the real one."""
