"""What is made from the merged tables. `stage` publishes one sweep, and `report` closes the run."""
