"""Every field method on the `naip` case, each with a small budget: `methods.py [METHOD ...]`.

Writes out/methods.json, with each one's scores and the seconds that its steps took.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import yaml

from acreage import PROJECT
from acreage.compute import threads
from acreage.config.base import Area
from acreage.io.areas import read_area

OUT = Path(__file__).parent / "out" / "methods"
ENCODER = {"encoder": "resnet18.a1_in1k"}
MASK = str(OUT / "everything.gpkg")  # the set has no cropland mask
# Each trains for about two minutes on two cores.
METHODS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "unet-resnet18": ({"network": ENCODER}, {"steps": 500}),
    "unet": ({"network": {"width": 16}}, {"steps": 800, "learning_rate": 0.003}),
    "dcfenet": ({"method": "dcfenet"}, {"steps": 220}),
    "dexined": ({"method": "dexined"}, {"steps": 220, "chip_px": 64, "learning_rate": 0.001}),
    "fractal": (
        {"method": "fractal", "network": {"width": 16, "depth": 4}},
        {"steps": 600, "chip_px": 64, "learning_rate": 0.003},
    ),
    "bsinet": ({"method": "bsinet", "network": {"width": 16}}, {"steps": 600}),
    "maskrcnn": ({"method": "maskrcnn", "network": ENCODER | {"width": 8}}, {"steps": 200}),
    "mrs": ({"method": "mrs", "cropland_mask": MASK}, {}),
    "mrs-tuned-on-test": ({"method": "mrs", "cropland_mask": MASK, "mrs": {"tune_on": "test"}}, {}),
}


def seconds_for(target: Path, config: Path) -> int:
    start = time.perf_counter()
    command = [sys.executable, "-m", "snakemake", target, "--configfile", config]
    subprocess.run([*command, f"--cores={threads()}", "--quiet", "all"], cwd=PROJECT, check=True)
    return round(time.perf_counter() - start)


def run(name: str) -> dict[str, Any]:
    config = yaml.safe_load((PROJECT / "benchmarks/cases/naip.yaml").read_text())
    fields, training = METHODS[name]
    results, file = OUT / name, OUT / f"{name}.yaml"
    training = config["fields"]["training"] | {"batch_size": 4} | training
    config["fields"] |= {"network": {}, "prediction": {}, "training": training} | fields
    file.write_text(yaml.safe_dump(config | {"results": str(results)}))
    read_area(Area(path=[PROJECT / config["region"]])).to_file(MASK)
    model = results / "models/final" / ("mrs.json" if name.startswith("mrs") else "fields")
    timings = {
        "cores": threads(),
        "train_s": seconds_for(model, file),
        "map_s": seconds_for(results / "map.gpkg", file),
    }
    return timings | json.loads((results / "accuracy.json").read_text())["fields"]


if __name__ == "__main__":
    OUT.mkdir(parents=True, exist_ok=True)
    table = OUT.with_suffix(".json")
    rows = json.loads(table.read_text()) if table.exists() else {}
    for method in sys.argv[1:] or METHODS:
        rows[method] = run(method)
        print(method, rows[method], flush=True)
        table.write_text(json.dumps(rows, indent=1))
