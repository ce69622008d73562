"""The archive: immutable, standard WARC segments, from which the database can be rebuilt."""
