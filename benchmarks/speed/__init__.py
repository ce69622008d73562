"""Speed and endurance, on real pages that are served from loopback."""
