"""What a sweep runs over: one file for each form of `sets:`, listed in `forms`."""
