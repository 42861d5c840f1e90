"""How Snakemake is run: its options and config, the launcher, the workers, clusters and progress."""
