"""Parses each line of a log, and does nothing else."""

import json
import sys
from pathlib import Path

with Path(sys.argv[1]).open(encoding="utf-8") as log:
    for line in log:
        json.loads(line)
