"""`python -m rig`."""

import sys

from rig._cli.main import main

if __name__ == "__main__":
    sys.exit(main())
