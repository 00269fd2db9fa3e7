"""Errors, units, paths and the plain types that every layer shares."""
