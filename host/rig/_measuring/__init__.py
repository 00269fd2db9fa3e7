"""The measuring procedure. It is the same for every bench and never asks which it has."""
