"""The category tree as pure algorithms: structure, filing, growth, naming, and the published method."""
