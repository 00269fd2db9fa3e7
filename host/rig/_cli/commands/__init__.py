"""One file for each command. Each imports its workflow when run, to keep `rig --help` quick."""
