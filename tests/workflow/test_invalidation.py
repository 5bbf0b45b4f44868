import json
import shutil

import pandas as pd
import pyarrow.parquet as pq

from tests.workflow.project import TINY

FIGURE = {"tiny/figures/sweep_levels.png", "tiny/figures/sweep_levels.svg"}
PAGE = {"tiny/section.json", "report.html"}


def test_an_idle_rerun_and_edits_to_comments_run_nothing(finished):
    assert finished.changed_by() == (set(), set())
    finished.edit("evaluation/gap.py", '"""The one function', '# A remark.\n"""The single function')
    finished.edit("encoders/target.py", '"""', '"""Reworded. ')
    assert finished.changed_by() == (set(), set())


def test_an_edit_to_a_figure_or_a_statistic_reruns_that_output(finished):
    finished.edit("studies/figures/sweep.py", "Levels in the column", "Distinct values")
    assert finished.changed_by() == (set(), FIGURE | PAGE)
    finished.edit("studies/encoding/statistics.py", "not proof of safety", "no proof")
    cells, outputs = finished.changed_by()
    assert not cells
    assert "tiny/scores.parquet" not in outputs
    assert "no proof" in set(finished.table("summary")["note"])


def test_a_larger_grid_runs_only_the_new_cells_and_a_smaller_one_forgets_them(finished):
    before = finished.scores()
    cells, _ = finished.changed_by("--config", "seeds=3")
    assert [name.rpartition("/")[2] for name in cells] == ["seed_44.parquet"] * 4
    finished.configure(studies={"tiny": TINY | {"sweeps": {"levels": [5, 20, 50]}}})
    cells, _ = finished.changed_by()
    assert [name.split("/")[2] for name in cells] == ["levels_20"] * 4
    finished.configure(studies={"tiny": TINY})
    assert finished.changed_by()[0] == set()
    pd.testing.assert_frame_equal(finished.scores(), before)
    assert set(finished.table("summary")["seeds"]) == {2}


def test_a_dropped_sweep_takes_its_figure_along_and_leaves_a_users_own(finished):
    figures = finished.folder / "results/tiny/figures"
    (figures / "mine.png").write_bytes((figures / "sweep_levels.png").read_bytes())
    finished.configure(studies={"tiny": {"seeds": 2, "base": {"rows": 200, "levels": 5}}})
    finished.run()
    assert not list(figures.glob("sweep_levels.*"))
    assert (figures / "mine.png").exists()


def test_a_change_to_one_encoder_reruns_only_its_cells(finished):
    finished.add_code("encoders/target.py")
    finished.add_code("encoders/onehot.py")
    cells, _ = finished.changed_by()
    assert [name.split("/")[3].partition("-")[0] for name in cells] == ["oof"] * 4


def test_a_change_to_shared_code_reruns_every_cell_and_no_stale_one_is_summarised(finished):
    finished.edit("evaluation/metrics.py", "return auc(y, predicted)", "return 0.25")
    assert len(finished.changed_by()[0]) == 8
    assert set(finished.table("summary")["cv_score"]) == {0.25}


def test_a_new_library_version_reruns_every_cell(finished):
    record = finished.folder / "src/lightgbm-99.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: lightgbm\nVersion: 99.0\n")
    cells, _ = finished.changed_by()
    assert len(cells) == 8
    provenance = json.loads(pq.read_schema(finished.folder / "results" / min(cells)).metadata[b"leakgauge"])
    assert (provenance["format_version"], provenance["versions"]["lightgbm"]) == (1, "99.0")
    assert provenance["settings"]["source"]["params"] == {"levels": 5, "rows": 200}
    assert len(provenance["code_digest"]) == 12


def test_a_data_files_content_decides_and_its_time_does_not(finished):
    table = finished.folder / "my table.csv"
    text = "shop,bought\n" + "".join(f"s{row % 7},{'yes' if row % 3 else 'no'}\n" for row in range(120))
    table.write_text(text)
    finished.configure(studies={"tiny": TINY | {"conditions": {"mine": {"data": table.name, "target": "bought"}}}})
    assert len(finished.changed_by()[0]) == 4
    table.write_text(text)
    assert finished.changed_by() == (set(), set())
    table.write_text(text.replace("s0,no", "s1,no", 1))
    shutil.rmtree(finished.folder / ".snakemake")
    assert [name.split("/")[2] for name in finished.changed_by()[0]] == ["mine"] * 4


def test_one_study_never_runs_another_and_the_page_names_the_stale_one(finished):
    other = {"title": "Other <b>", "seeds": 1, "base": {"rows": 100, "levels": 3}}
    finished.configure(studies={"tiny": TINY | {"first_seed": 7}, "other": other})
    cells, _ = finished.changed_by("other")
    assert {name.split("/")[1] for name in cells} == {"other"}
    page = (finished.folder / "results/report.html").read_text()
    assert "“tiny” are stale" in page
    assert 'id="tiny"' not in page
    assert "Other &lt;b&gt;" in page
    assert "With one seed there are no intervals" in page


def test_results_depend_neither_on_jobs_nor_on_order(finished):
    expected, summary = finished.scores(), finished.table("summary")
    shutil.rmtree(finished.folder / "results")
    finished.configure(studies={"tiny": TINY | {"sweeps": {"levels": [50, 5]}, "encoders": ["oof", "naive"]}})
    finished.run(program=("snakemake", "-j1"))
    for table, wanted in [(finished.scores(), expected), (finished.table("summary"), summary)]:
        keys = ["condition", "encoder", "gap"]
        ordered = (frame.sort_values(keys, ignore_index=True) for frame in [table, wanted])
        pd.testing.assert_frame_equal(*ordered, check_exact=True)
