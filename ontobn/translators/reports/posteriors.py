"""The answer to a query as text."""

from collections.abc import Iterator

from ontobn.probability.inference.queries import Posteriors


def posterior_lines(found: Posteriors, level: float | None) -> Iterator[str]:
    """`level` is that of the intervals, if they were asked for."""
    for name, states in found.items():
        width, ranges = max(map(len, states)), found.intervals.get(name, {})
        if level is None:
            yield name
        else:
            yield f"{name}, with {100 * level:g}% intervals" if ranges else f"{name}, with no interval"
        spans = {state: f"({low:.3g} to {high:.3g})  " for state, (low, high) in ranges.items()}
        room = max(map(len, spans.values()), default=0)
        for state, value in states.items():
            bar = "#" * round(30 * value)
            yield f"  {state:<{width}}  {value:<11.6g} {spans.get(state, ''):<{room}}{bar}".rstrip()
