"""Times ontobn beside its peers. Run `python -m benchmarks` from the checkout; see docs/speed.md."""
