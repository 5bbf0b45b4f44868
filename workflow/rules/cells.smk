rule cell:
    output:
        f"{CELL_FOLDER}/{CELL_NAME}",
    log:
        "results/logs/{study}.{condition}.{name}-{digest}.{seed}.log",
    wildcard_constraints:
        study="[^/]+",
        condition="[^/]+",
        name="[^/]+",
        digest="[0-9a-f]+",
        seed="[0-9]+",
    group:
        CELL_GROUP
    params:
        tuned=lambda wildcards: tune_scheduler(workflow),
    run:
        run_cell(workflow, session, output[0], log[0])
