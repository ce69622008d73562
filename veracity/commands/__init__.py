"""The command line: a module per command, each of which imports its heavy parts only when it runs."""
