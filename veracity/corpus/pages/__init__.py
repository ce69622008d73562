"""Stored pages: writing them, finding them, and what is known of their sites, links and labels."""
