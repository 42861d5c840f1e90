import sys

WORKER = "{params.python:q} -P -m nimsweep.api.worker {rule} {wildcards.name} {threads} > {log} 2>&1"


wildcard_constraints:
    name=r"[0-9a-f-]+",


def planned(stage, field):
    return lambda wildcards: getattr(PLAN.job(stage, wildcards.name), field)


def unfinished_needs(stage):
    return lambda wildcards: [need for need in PLAN.job(stage, wildcards.name).needs if need in PLAN.jobs]


def memory(stage):
    return lambda wildcards, attempt: PLAN.job(stage, wildcards.name).memory_mb * attempt


def minutes(stage):
    return lambda wildcards, attempt: PLAN.job(stage, wildcards.name).minutes(attempt)
