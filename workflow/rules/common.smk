from leakgauge.studies.plan import CELL_FOLDER, CELL_NAME


include: "../scripts/glue.py"


read_config(workflow)
session = open_session(workflow, config)


onstart:
    start_session(workflow, session)


onsuccess:
    session.finish()


onerror:
    session.close()
