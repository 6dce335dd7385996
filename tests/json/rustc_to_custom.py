"""Writes one Custom description for each of the rustc target specs on standard input."""

import json
import pathlib
import sys

for name, spec in json.load(sys.stdin).items():
    target = {
        "kind": "custom",
        "triple": spec["llvm-target"],
        "cpu": spec.get("cpu", ""),
        "features": spec.get("features", ""),
        "abi": spec.get("llvm-abiname", ""),
        "datalayout": spec["data-layout"],
    }
    pathlib.Path(f"{name}.json").write_text(json.dumps(target))
