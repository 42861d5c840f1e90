"""snakemake --cores N [--config study=FILE out=DIR] [TARGET ...]

docs/workflow.md describes the rules, and how to use them as a module.
"""

from nimsweep.runner.snakefile import Run

RUN = Run(workflow, config)


envvars:
    RUN.variable,


rule all:
    input:
        RUN.path("report.html"),
        RUN.path("manifest.json"),
    localrule: True


include: "workflow/rules/common.smk"
include: "workflow/rules/warm_jobs.smk" if RUN.warm else "workflow/rules/jobs.smk"
include: "workflow/rules/targets.smk"


onstart:
    RUN.start()


onsuccess:
    RUN.finish()
