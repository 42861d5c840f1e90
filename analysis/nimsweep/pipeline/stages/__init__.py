"""One file for each rule of the workflow that makes a table: shard, merge, check and group."""
