"""Random networks and cases, and inference by writing out the whole joint."""

from dataclasses import replace

import numpy as np

import ontobn
from ontobn.probability.network import Network, Variable


def random_network(seed, *, size=None, zeros=False, states=4, parents=3):
    rng = np.random.default_rng(seed)
    variables = []
    for number in range(size or rng.integers(1, 8)):
        chosen = [variables[at] for at in rng.permutation(number)[: rng.integers(0, parents + 1)]]
        own = int(rng.integers(1 if seed % 7 == 0 else 2, states + 1))
        table = rng.dirichlet(np.ones(own), [len(one.states) for one in chosen])
        if zeros:
            table = np.where((table < 0.2) & (table < table.max(axis=-1, keepdims=True)), 0, table)
            table /= table.sum(axis=-1, keepdims=True)
        names = tuple(f"s{state}" for state in range(own))
        variables.append(
            Variable(
                id=f"V{number}",
                label=f"V{number}",
                states=names,
                parents=tuple(one.id for one in chosen),
                table=table,
            )
        )
    return Network(tuple(variables[at] for at in rng.permutation(len(variables))))


def random_cases(network, count, seed):
    """Any states, possible or not. Each variable is always, sometimes or never blank."""
    rng = np.random.default_rng(seed)
    codes = np.array([rng.integers(0, len(one.states), count) for one in network.variables], np.int8)
    codes[rng.random(codes.shape) < rng.choice([0, 0.4, 1], (len(codes), 1))] = -1
    return codes


def with_blanks(network, count, share):
    frame = ontobn.sample(network, count)
    return frame.mask(np.random.default_rng(0).random(frame.shape) < share)


def joint(network, case=None):
    """The whole joint, with zeros where it disagrees with a case."""
    place = {one.id: at for at, one in enumerate(network.variables)}
    operands = []
    for at, one in enumerate(network.variables):
        operands += [one.table, [place[name] for name in (*one.parents, one.id)]]
        if case is not None and case[at] >= 0:
            operands += [np.eye(len(one.states))[case[at]], [at]]
    return np.einsum(*operands, list(range(len(place))))


def marginal(whole, *axes):
    with np.errstate(invalid="ignore"):
        return np.einsum(whole, list(range(whole.ndim)), list(axes)) / whole.sum()


def tables_equal(one, other):
    """The same states and numbers, whatever the order of variables and parents."""
    for ours in one.variables:
        theirs = other.by_id[ours.id]
        axes = [(*theirs.parents, theirs.id).index(name) for name in (*ours.parents, ours.id)]
        assert ours.states == theirs.states
        np.testing.assert_allclose(ours.table, theirs.table.transpose(axes), atol=1e-9)
    return len(one.variables) == len(other.variables)


def grid(side):
    """Each node has two states, and depends on the one above it and the one to its left."""
    rng = np.random.default_rng(0)
    parents = [[n - side] * (n >= side) + [n - 1] * (n % side > 0) for n in range(side * side)]
    return Network(
        tuple(
            Variable(
                id=f"V{n}",
                label=f"V{n}",
                states=("s0", "s1"),
                parents=tuple(f"V{up}" for up in own),
                table=rng.dirichlet([1, 1], [2] * len(own)),
            )
            for n, own in enumerate(parents)
        )
    )


def with_arcs_cut(network, seed):
    """Without its tables, and without a random fifth of its arcs."""
    arcs = network.arcs
    gone = {arcs[at] for at in np.random.default_rng(seed).permutation(len(arcs))[: round(len(arcs) / 5)]}
    return Network(
        tuple(
            replace(
                one, parents=tuple(name for name in one.parents if (name, one.id) not in gone), table=None
            )
            for one in network.variables
        )
    )


def log_likelihood(network, cases):
    """The mean over complete cases from `sample`."""
    codes = {name: cases[name].cat.codes.to_numpy() for name in cases}
    return sum(
        np.log(one.table[tuple(codes[name] for name in (*one.parents, one.id))]).mean()
        for one in network.variables
    )
