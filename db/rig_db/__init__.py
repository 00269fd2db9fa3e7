"""The store of `rig`. Private: use the `rig` package."""
