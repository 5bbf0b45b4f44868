"""What every feature reports, and the one renderer that shows it."""
