from leakgauge.reporting.chapters.general import charts, write

__all__ = ["charts", "write"]
