"""Between the cells of a table and the codes and numbers that generators work on."""
