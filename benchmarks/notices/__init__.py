"""The model that tells a notice, such as an error or a bot check, from content."""
