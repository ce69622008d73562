"""When work starts and ends: intake, runs, the sweep, watches and webhooks."""
