"""A user's plug-ins and module workflow for nimsweep 1.1. printed.txt is what that release printed."""

import subprocess
import sys
from pathlib import Path

import nimsweep
from games import Fraction

subprocess.run([sys.executable, "-m", "snakemake", "--cores", "2"], check=True, capture_output=True)
rules = subprocess.run([sys.executable, "-m", "snakemake", "--list-rules"], check=True, capture_output=True, text=True)
print(sorted(set(rules.stdout.split()) & {"sweeps_shard", "sweeps_merge_passes", "sweeps_publish_hexad", "sweeps_report"}))
print(Path("longest.txt").read_text())
results = nimsweep.Results("results/mine")
for sweep in results.sweeps:
    print(results.table(sweep).columns, results.table(sweep).rows())
checked, faults = nimsweep.verify("results/mine", run_plugins=True)
print(bool(checked), list(faults))
value, outcome, winning_moves, _ = nimsweep.solve(Fraction, 20, parameters={"k": 2})
print(value, outcome, winning_moves)
