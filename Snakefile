"""snakemake --cores N [--configfile STUDY] [--config out=DIR]

Each job leaves a stamp that is named after all that decides its files. The plan lists the stamps still missing.
"""

from nimsweep.api import snakefile

FOLDER, PLAN = snakefile.load(workflow, config)


workdir: FOLDER


rule all:
    input:
        list(PLAN.jobs),
    localrule: True


include: "workflow/rules/common.smk"
include: "workflow/rules/sweep.smk"
include: "workflow/rules/publish.smk"
