"""How a planned study is run by Snakemake. What is due, and what a job computes, belong to pipeline/.

before Snakemake   planning, snakemake_options, idle_cores, launcher
within it          snakefile, config, and the mends in whole_files, executor_fixes and cluster_queue
one job            worker; in a local run, pool lends it a warm_worker
meanwhile          progress, shard_log, interrupts
"""
