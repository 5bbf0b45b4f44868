"""Tables, targets and splits."""
