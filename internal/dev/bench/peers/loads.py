"""Parses each line of a log, and does nothing else."""

import json
import sys

with open(sys.argv[1], encoding="utf-8") as log:
    for line in log:
        json.loads(line)
