"""The one grammar of numbers and dates. What a cell means depends on that cell and the arguments alone.

That matters for `synth`, where no row may change how another is read.
"""
