report: "../report/workflow.rst"


for section in session.report.sections.values():
    for figure, step in section.figures:

        rule:
            name:
                step.name
            input:
                step.inputs,
            output:
                report(
                    step.outputs[0],
                    caption="../report/figure.rst",
                    category=section.study.title,
                    subcategory="Figures",
                ),
                step.outputs[1:],
                step.stamp,
            log:
                f"results/logs/{step.name}.log",
            localrule: True
            params:
                caption=figure.caption,
            run:
                run_job(session.run_step, rule, log[0])

    rule:
        name:
            section.step.name
        input:
            section.step.inputs,
        output:
            section.step.outputs,
            section.step.stamp,
        log:
            f"results/logs/{section.step.name}.log",
        localrule: True
        run:
            run_job(session.run_step, rule, log[0])


# The page waits only for the studies that were asked for, and names those whose results are stale.
rule report:
    input:
        lambda _: session.sections(requested_studies(workflow, session)),
    output:
        session.report.page.outputs,
        session.report.page.stamp,
    log:
        "results/logs/report.log",
    localrule: True
    run:
        run_job(session.run_step, rule, log[0])
