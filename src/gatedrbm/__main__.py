"""`python -m gatedrbm`."""

import sys

from gatedrbm.cli.main import main

sys.exit(main())
