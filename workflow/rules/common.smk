from leakgauge.studies.home import config_files
from leakgauge.studies.plan import CELL_FOLDER, CELL_NAME

for file in config_files():

    configfile: file


include: "../scripts/glue.py"


session = open_session(workflow, config)


onstart:
    start_session(workflow, session)


onsuccess:
    session.finish()


onerror:
    session.close()
