"""Everything that is kept on disk: the SQLite database and the feature cache."""
