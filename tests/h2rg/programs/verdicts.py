"""Prints the verdicts in the JSON of `sheath check`, which is its input."""

import json
import sys

report = json.load(sys.stdin)
for each in report["kernels"]:
    verdicts = " ".join(each[name] for name in ["name", "race", "divergence", "bounds"])
    print(f"{verdicts}, assumes {len(each['assumes'])}, checks {len(each['checked'])}")
print(f"findings {len(report['findings'])}, deviations {len(report['deviations'])}")
