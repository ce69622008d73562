"""What is kept: record types, URLs, the WARC archive and the database."""
