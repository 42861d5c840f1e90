"""What every row adds to, stored or not: the summary, the kept rows, the groups and the verdicts."""
