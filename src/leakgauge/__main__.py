import sys

from leakgauge.cli import main

sys.exit(main())
