"""Looking after a corpus: backups, audits, deletion, retention and moving."""
