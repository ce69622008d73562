"""What Veracity does. The command line, the Python API and the HTTP API are thin faces of these."""
