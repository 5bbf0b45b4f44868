"""What users stored with a released version opens in this one."""

import gzip
import json
import pickle
import pickletools
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from leakgauge import InputError, synthesize
from leakgauge.encoders import TargetEncoder
from leakgauge.encoders.core import state
from leakgauge.loading import load_object
from leakgauge.studies.config import load_studies
from leakgauge.studies.engine.glue import merge
from tests.stored.make import fitted_encoders, outputs, rows
from tests.workflow.project import ROOT, Project

STORED = Path(__file__).parent / "version_1"
PICKLES = pickle.loads(gzip.decompress((STORED / "encoders.pickle.gz").read_bytes()))


@pytest.mark.parametrize("name", PICKLES)
def test_a_pickled_encoder_gives_the_values_that_it_gave(name):
    stored, expected = PICKLES[name]
    encoder = pickle.loads(stored)
    for loaded in (encoder, pickle.loads(pickle.dumps(encoder))):
        for found, wanted in zip(outputs(loaded), expected, strict=True):
            np.testing.assert_allclose(found, wanted, rtol=1e-12)
        assert len(loaded.get_feature_names_out()) == len(expected[0][0])


def test_a_new_pickle_names_no_class_of_ours_but_the_encoder():
    for encoder in fitted_encoders().values():
        stored = pickle.dumps(encoder)
        texts = {text for _, text, _ in pickletools.genops(stored) if isinstance(text, str)}
        assert {text for text in texts if text.startswith(("leakgauge.", "pyarrow"))} == {type(encoder).__module__}
        np.testing.assert_equal(outputs(pickle.loads(stored)), outputs(encoder))


def test_a_pickle_from_a_later_release_is_refused(monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(state, "FORMAT_VERSION", state.FORMAT_VERSION + 1)
        stored = pickle.dumps(TargetEncoder())
    with pytest.raises(InputError, match="later leakgauge"):
        pickle.loads(stored)


@pytest.mark.parametrize("file", ["starter.yaml", "config.yaml"])
def test_all_that_a_config_names_loads(file):
    studies = load_studies(merge([ROOT / "config/catalog.yaml", STORED / file], []))
    references = {part.use for study in studies.values() for arm in study.arms for part in arm.components.values()}
    assert any(".synthesis." in reference for reference in references)
    assert all(callable(load_object(reference)) for reference in references)


def test_a_schema_is_obeyed_and_a_ledger_keeps_its_fields():
    made = synthesize(rows(3000, 0)[0], 8, schema=STORED / "schema.yaml")
    assert (made["code"].min(), made["code"].max()) == (0, 9)
    assert made["day"].between("2024-01-01", "2024-02-15").mean() > 0.95
    stored, ledger = json.loads((STORED / "ledger.json").read_bytes()), made.attrs["ledger"]
    assert all(ledger[key] == pytest.approx(stored[key]) for key in ("version", "epsilon", "delta", "rho"))
    assert stored.keys() <= ledger.keys()
    assert stored["queries"][0].keys() <= ledger["queries"][0].keys()


def test_a_results_folder_is_renewed_with_the_same_scores_and_loses_no_cell(tmp_path):
    project = Project(tmp_path)
    shutil.copy(STORED / "config.yaml", tmp_path / "config/config.yaml")
    shutil.copytree(STORED / "results", tmp_path / "results")
    before, old_cells = project.scores("mine"), {path: path.read_bytes() for path in project.cells()}
    project.run()
    pd.testing.assert_frame_equal(project.scores("mine"), before, atol=0.005)
    assert {path: path.read_bytes() for path in old_cells} == old_cells
    assert "would remove 4 files" in project.run("prune", program=("leakgauge",))
