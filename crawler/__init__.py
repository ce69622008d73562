"""Everything that touches the network: the frontier, fetching, and search and inlink providers."""
