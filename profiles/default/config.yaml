# Snakemake reads this by itself. The results folder has a lock of its own, which a crash cannot
# leave behind, and its files are never incomplete.
nolock: true
ignore-incomplete: true
scheduler: greedy
rerun-triggers: [mtime]
