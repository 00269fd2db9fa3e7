"""From raw rounds to energies. Pure functions, so that any stored result can be recomputed."""
