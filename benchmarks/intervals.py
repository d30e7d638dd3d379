"""How often a 95% interval holds the true posterior. Each cohort is fitted, and then asked five random questions."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import ontobn
from benchmarks.harness import DATA
from tests.calibration import covered, many_causes

HEADER = "| Network | Cases | Questions | Covered | Mean width |\n|---|---|---|---|---|"
_NETWORKS = ("asia", "child", "alarm", "example:vap-static")
_SPARSE = {
    "sparse, 432 rows": {},
    "sparse, 432 unlike rows": {"interaction": 1.5, "seed": 1},
    "sparse, 96 rows of 4 states": {"sizes": (4, 4, 3, 2), "states": 4, "seed": 2},
}
_SIZES = (50, 500, 5000)


def rows(folder: Path, only: str = "") -> Iterator[str]:
    def through_hugin(model: ontobn.Model) -> ontobn.Model:
        return ontobn.load_network(ontobn.save(model, folder / "fitted.net")[0])

    jobs = [(name, "", size, {}) for name in _NETWORKS for size in _SIZES]
    jobs += [("child", ", saved as NET", 500, {"reloaded": through_hugin})]
    jobs += [("asia", ", a fifth of the cells blank", 500, {"blank": 0.2})]
    jobs += [(name, "", size, {"about": "Y"}) for name in _SPARSE for size in (300, 1500)]
    for name, how, size, options in jobs:
        if only not in name + how:
            continue
        if name in _SPARSE:
            truth = many_causes(**_SPARSE[name])
        else:
            truth = ontobn.load_network(name if ":" in name else DATA / "networks" / f"{name}.bif.gz")
        found = np.array(list(covered(truth, size, 100, questions=5, **options)))
        share, width = found.mean(axis=0)
        yield f"| {name}{how} | {size:,} | {len(found):,} | {share:.1%} | {width:.3f} |"
