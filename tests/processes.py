"""Random dynamic networks, and the same written out slice by slice."""

from dataclasses import replace

import numpy as np

from ontobn.probability.network import Network, Variable


def two_slices(parents, sizes, seed=0, *, zeros=False):
    """`parents` gives each variable's parents, as `A` for this slice and `A-` for the last."""
    rng = np.random.default_rng(seed)
    variables = []
    for slice_ in "0t":
        for name, own in parents.items():
            used = [one for one in own if slice_ == "t" or not one.endswith("-")]
            table = rng.dirichlet(np.ones(sizes[name]), [sizes[one.rstrip("-")] for one in used])
            if zeros:
                table = np.where((table < 0.15) & (table < table.max(axis=-1, keepdims=True)), 0, table)
            ids = tuple(f"{one[:-1]}_0" if one.endswith("-") else f"{one}_{slice_}" for one in used)
            states = tuple(f"s{state}" for state in range(sizes[name]))
            table = table / table.sum(axis=-1, keepdims=True)
            variables.append(
                Variable(
                    id=f"{name}_{slice_}", label=f"{name}_{slice_}", states=states, parents=ids, table=table
                )
            )
    return Network(tuple(variables))


def random_process(seed, count=None, **options):
    rng = np.random.default_rng(seed)
    names = [f"V{number}" for number in range(count or rng.integers(1, 5))]
    chance = min(0.4, 1.5 / len(names))
    parents = {
        name: [one for one in names[:at] if rng.random() < chance]
        + [f"{one}-" for one in names if rng.random() < chance]
        for at, name in enumerate(names)
    }
    return two_slices(parents, {name: int(rng.integers(2, 4)) for name in names}, seed, **options)


def chains(count, *, coupled=True, seed=0):
    """Binary hidden chains, each with a sign; if `coupled`, each depends on the one before."""
    parents = {f"H{n}": [f"H{n}-", *([f"H{n - 1}"] if n and coupled else [])] for n in range(count)}
    parents |= {f"S{n}": [f"H{n}"] for n in range(count)}
    return two_slices(parents, dict.fromkeys(parents, 2), seed)


def written_out(network, slices):
    """Its variables come slice by slice, each in the order of the `_t` copies."""
    later = [one for one in network.variables if one.id.endswith("_t")]
    variables = []
    for slice_ in range(slices):
        for one in later if slice_ else (network.by_id[f"{one.id[:-1]}0"] for one in later):
            parents = tuple(f"{name[:-2]}@{slice_ - (name[-1] != one.id[-1])}" for name in one.parents)
            variables.append(replace(one, id=f"{one.id[:-2]}@{slice_}", parents=parents))
    return Network(tuple(variables))
