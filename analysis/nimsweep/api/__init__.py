"""One file for each command, named after it. Each is a call that returns data and prints nothing."""
