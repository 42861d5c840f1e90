rule shard:
    """Compute a range of ranks."""
    output:
        "shards/{name}.json",
    log:
        "logs/shard/{name}.log",
    threads: planned("shard", "threads")
    resources:
        mem_mb=memory("shard"),
        runtime=minutes("shard"),
    params:
        python=sys.executable,
    shell:
        WORKER


rule merge:
    """Merge a sweep's shards into its tables."""
    input:
        unfinished_needs("merge"),
    output:
        ".nimsweep/merge/{name}.json",
    log:
        "logs/merge/{name}.log",
    threads: planned("merge", "threads")
    resources:
        mem_mb=memory("merge"),
        runtime=minutes("merge"),
    params:
        python=sys.executable,
    shell:
        WORKER


rule check:
    """Test a sweep's checks on its table."""
    input:
        unfinished_needs("check"),
    output:
        ".nimsweep/check/{name}.json",
    log:
        "logs/check/{name}.log",
    threads: planned("check", "threads")
    resources:
        mem_mb=memory("check"),
        runtime=minutes("check"),
    params:
        python=sys.executable,
    shell:
        WORKER
