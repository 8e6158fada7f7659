"""The first release's. No database is brought to it, since a new one is made in the newest format."""

revision = "1"
down_revision = None
