from leakgauge.studies.engine.glue import (
    CELL_GROUP,
    open_session,
    read_config,
    requested_studies,
    run_cell,
    run_job,
    start_session,
    tune_scheduler,
)
from leakgauge.studies.engine.plan import CELL_FOLDER, CELL_NAME

read_config(workflow)
session = open_session(workflow, config)


onstart:
    start_session(workflow, session)


onsuccess:
    session.finish()


onerror:
    session.close()
