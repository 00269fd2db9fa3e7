"""Measure what a cipher costs in energy per bit."""
