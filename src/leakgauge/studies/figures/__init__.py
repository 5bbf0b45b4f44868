"""One module for each kind of figure in the studies, so that an edit redraws only its own."""
