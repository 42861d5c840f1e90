# Snakemake redoes every job whose command has changed, so this text must stay as it is.
WORKER = "{params.command} > {log:q} 2>&1"


def planned(wildcards):
    return RUN.plan.jobs[wildcards.name]


def command(job=None):
    """Return a job's command, as a parameter.

    Snakemake does not compare one that depends on `threads`, so the paths in it may change freely.
    """
    return lambda wildcards, threads: RUN.command(job.name if job else wildcards.name, threads)


def inputs(job):
    """Return a job's inputs, with the trigger file.

    No other file's date shows that the job's keys have changed, or that its files are damaged.
    """
    trigger = RUN.trigger_file if job.due else ancient(RUN.trigger_file)
    if job.stage == "merge" and RUN.lacks_shards(job):  # the dates of the others must not bring those back
        return [*map(ancient, RUN.inputs(job)), trigger]
    return [*RUN.inputs(job), trigger]


def outputs(job):
    """Return a job's outputs. With `update`, an old file stays while the job runs, and if it fails."""
    files = [update(path) for path in RUN.outputs(job)]
    return [report(file, category=job.sweep) if file.endswith(".png") else file for file in files]


def memory(job):
    return lambda wildcards, attempt: job.memory_at(attempt)
