"""The type that a generator hands to a study. Users' generators import it from here."""
