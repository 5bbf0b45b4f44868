"""How far naive target encoding would inflate a CV score, for each column and for the whole table."""
