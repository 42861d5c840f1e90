# Snakemake redoes every job whose command has changed, so this text must stay as it is.
WORKER = "{params.command} > {log:q} 2>&1"


def planned(wildcards):
    return RUN.plan.jobs[wildcards.name]


def command(job=None):
    """Snakemake does not compare a parameter that depends on `threads`, so the paths in it may change freely."""
    return lambda wildcards, threads: RUN.command(job.name if job else wildcards.name, threads)


def inputs(job):
    """A job is due when its keys have changed or its files are damaged, which no file's date shows but the signal's."""
    signal = RUN.signal if job.due else ancient(RUN.signal)
    if job.stage == "merge" and RUN.lacks_shards(job):  # the dates of the others must not bring those back
        return [*map(ancient, RUN.inputs(job)), signal]
    return [*RUN.inputs(job), signal]


def outputs(job):
    """With `update`, an old file stays while the job runs, and if it fails."""
    files = [update(path) for path in RUN.outputs(job)]
    return [report(file, category=job.sweep) if file.endswith(".png") else file for file in files]


def memory(job):
    return lambda wildcards, attempt: job.memory_at(attempt)
