"""What each command does, as a call that returns data and prints nothing."""
