"""The docs' examples run, and their links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from leakgauge.studies.config import load_studies
from leakgauge.studies.engine.digests import CodeIndex
from leakgauge.studies.engine.glue import merge
from leakgauge.studies.engine.plan import Plan

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "config/README.md", ROOT / "results/README.md"]
RELEASES = ["4bd756a"]
# One script for a page, so that its Python blocks share names and its shell blocks run between them.
RUN_SHELL = "import subprocess as _shell; _shell.run(['bash', '-e', '-o', 'pipefail', '-c', {!r}], check=True)"


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    return [(language, code) for language, code in found if language in languages]


def name(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.slow
@pytest.mark.parametrize("page", sorted(page for page in PAGES if blocks(page, "python", "bash")), ids=name)
def test_examples_run(page, tmp_path):
    run_examples(page, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("commit", RELEASES)
def test_the_examples_of_a_release_still_run(commit, tmp_path):
    archive = subprocess.run(["git", "archive", commit, "README.md", "docs"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"this copy of the project lacks commit {commit}")
    subprocess.run(["tar", "-x"], cwd=tmp_path, input=archive.stdout, check=True)
    for page in sorted(tmp_path.rglob("*.md")):
        today = ROOT / page.relative_to(tmp_path)
        # Examples that today's page still has are run by the test above.
        if not today.exists() or blocks(page, "python", "bash") != blocks(today, "python", "bash"):
            (folder := tmp_path / page.stem).mkdir()
            run_examples(page, folder)


def run_examples(page, tmp_path):
    steps = [
        code if language == "python" else RUN_SHELL.format(code) for language, code in blocks(page, "python", "bash")
    ]
    (tmp_path / "_examples.py").write_text("\n".join(steps), encoding="utf-8")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        [sys.executable, "_examples.py"], cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("example", [code for _, code in blocks(ROOT / "config/README.md", "yaml")], ids=len)
def test_config_examples_plan(example, tmp_path):
    (tmp_path / "more.yaml").write_text(example)
    config = merge([ROOT / "config/catalog.yaml", ROOT / "config/config.yaml", tmp_path / "more.yaml"], [])
    plan = Plan(load_studies(config), CodeIndex())
    for study, entry in yaml.safe_load(example)["studies"].items():
        assert plan.cells(study) if entry else study not in plan.studies


@pytest.mark.parametrize("page", sorted(PAGES), ids=name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}, anchor
