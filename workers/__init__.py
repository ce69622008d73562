"""Queues and their jobs, the schedule, the supervisor and the embedded Valkey."""
