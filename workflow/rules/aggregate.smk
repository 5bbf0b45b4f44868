# The scores, statistics and comparisons of each study.
for study in session.plan.studies.values():
    scores, *tables = session.plan.table_steps(study)

    rule:
        name:
            scores.name
        input:
            lambda _, study=study: session.plan.cells(study.name),
        output:
            scores.outputs,
            scores.stamp,
        log:
            f"results/logs/{scores.name}.log",
        localrule: True
        run:
            run_job(session.run_step, rule, log[0])

    for step in tables:

        rule:
            name:
                step.name
            input:
                step.inputs,
            output:
                [report(path, category=study.title, subcategory="Tables") for path in step.outputs],
                step.stamp,
            log:
                f"results/logs/{step.name}.log",
            localrule: True
            run:
                run_job(session.run_step, rule, log[0])
