# Each job is a process of its own. warm_jobs.smk has the same rules for a local `nimsweep run`.
rule shard:
    """Compute a range of ranks. The stamp has the hash of each file in the folder."""
    input:
        lambda wildcards: inputs(planned(wildcards)),
    output:
        stamp=update(RUN.path("shards/{name}.json")),
        parts=update(directory(RUN.path("shards/{name}"))),
    log:
        RUN.path("logs/shard/{name}.log"),
    wildcard_constraints:
        name=r"[0-9a-f]{20}-\d+-\d+",
    threads: lambda wildcards: planned(wildcards).threads
    resources:
        mem_mb=lambda wildcards, attempt: planned(wildcards).memory_at(attempt),
        runtime=lambda wildcards: planned(wildcards).minutes,
    params:
        command=command(),
    shell:
        WORKER


# merge_SWEEP, check_SWEEP, group_SWEEP and publish_SWEEP for each sweep, and then report. Each has files of its own.
for job in RUN.plan.stages():

    rule:
        name:
            job.name
        input:
            inputs(job),
        output:
            outputs(job),
        log:
            RUN.path(job.log),
        threads: job.threads
        resources:
            mem_mb=memory(job),
            runtime=job.minutes,
        params:
            command=command(job),
        shell:
            WORKER
