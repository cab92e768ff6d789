import sys

from somlab.cli import main

sys.exit(main())
