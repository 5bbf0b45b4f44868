"""The one reader of users' tables. It gives all the rows or an error, and never writes to disk."""
