"""The command line. A module has the command of its own name, or else an `app` of several.

Each imports its heavy parts only when it runs.
"""
