"""Run every benchmark, or those whose name holds the given text."""

import argparse
from itertools import chain

from benchmarks import auto, command, harness, knn, lwr, reading

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("name", nargs="?", default="", help="part of a job's name, such as k-NN")
jobs = chain(knn.jobs(), lwr.jobs(), auto.jobs(), command.jobs(), reading.jobs())
raise SystemExit(0 if harness.run(jobs, parser.parse_args().name) else "Some answers differ.")
