import shutil

import pytest

from tests.workflow.project import Project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="session")
def _finished(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("finished"))
    project.run()
    return project


@pytest.fixture
def finished(_finished, project):
    """A project whose tiny study has run. It has no `.snakemake`, so nothing may rest on that folder."""
    shutil.copytree(_finished.folder / "results", project.folder / "results")
    return project
