"""The parts of `bench.papers`."""
