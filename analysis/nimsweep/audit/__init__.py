"""What `verify` checks. Each function named `check_...` yields the faults that it finds, as lines of text.

Start at sweep_audit.py, which sends a sweep's tables to table_checks.py and some of its rows to solved_rows.py.
"""
