"""Cell files: one row of scores, with the format version and the provenance in the file's metadata."""

import json
import time

import pyarrow as pa
import pyarrow.parquet as pq

from leakgauge.atomic import atomic_path
from leakgauge.loading import load_object
from leakgauge.studies.engine.jobs import CellJob

FORMAT_VERSION = 1
METADATA_KEY = b"leakgauge"


def run_cell(job: CellJob) -> None:
    measure = load_object(job.function)
    for component in job.components.values():
        load_object(component.use)  # an import is no part of the cell's time
    start = time.process_time()
    scores = measure(job.seed, **job.components, **job.settings)
    row = {**job.labels, "seed": job.seed, **scores, "seconds": time.process_time() - start}
    provenance = {
        "format_version": FORMAT_VERSION,
        "settings": {"seed": job.seed, **job.settings, **{role: vars(part) for role, part in job.components.items()}},
        "code_digest": job.code.digest,
        "versions": job.code.versions,
    }
    table = pa.Table.from_pylist([row], metadata={METADATA_KEY: json.dumps(provenance)})
    job.code.require_unchanged()
    with atomic_path(job.path) as partial:
        pq.write_table(table, partial, compression="none", use_dictionary=False, write_page_checksum=True)
