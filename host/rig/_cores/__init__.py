"""Cores: a kernel's RTL and the manifest that describes it."""
