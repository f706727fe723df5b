"""`python -m arena` is the `arena` command."""

import sys

from arena._cli import main

sys.exit(main())
