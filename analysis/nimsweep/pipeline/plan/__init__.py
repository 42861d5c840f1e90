"""Which jobs a study has, which of them are due, and how large a shard is."""
