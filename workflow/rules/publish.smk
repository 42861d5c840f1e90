rule publish:
    """Make a sweep's figures, LaTeX tables and fits."""
    input:
        unfinished_needs("publish"),
    output:
        ".nimsweep/publish/{name}.json",
    log:
        "logs/publish/{name}.log",
    threads: planned("publish", "threads")
    resources:
        mem_mb=memory("publish"),
        runtime=minutes("publish"),
    params:
        python=sys.executable,
    shell:
        WORKER


rule report:
    """Write the report, the resolved study and the manifest."""
    input:
        unfinished_needs("report"),
    output:
        ".nimsweep/report/{name}.json",
    log:
        "logs/report/{name}.log",
    threads: planned("report", "threads")
    resources:
        mem_mb=memory("report"),
        runtime=minutes("report"),
    params:
        python=sys.executable,
    shell:
        WORKER
