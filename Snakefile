include: "workflow/rules/common.smk"
include: "workflow/rules/cells.smk"
include: "workflow/rules/aggregate.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        lambda _: session.targets(session.default_studies),


for study in session.plan.studies:

    rule:
        name:
            study
        input:
            lambda _, study=study: session.targets([study]),
