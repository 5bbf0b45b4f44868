"""A chapter says which figures a study has (`charts`) and what its section says (`write`)."""
