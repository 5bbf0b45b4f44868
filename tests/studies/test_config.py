import copy
import subprocess
import sys

import pytest
import yaml

from leakgauge.errors import InputError
from leakgauge.studies.config import load_studies, workflow_home
from leakgauge.studies.encoding import preflight
from leakgauge.studies.encoding.comparison import follows_protocol
from leakgauge.studies.engine.digests import CodeIndex
from leakgauge.studies.engine.glue import merge
from leakgauge.studies.engine.plan import Plan

SHIPPED = merge([workflow_home() / "config/catalog.yaml", workflow_home() / "config/config.yaml"], [])


def studies(change=""):
    from snakemake.utils import update_config

    config = copy.deepcopy(SHIPPED)
    update_config(config, yaml.safe_load(change) or {})
    return load_studies(config)


def leakage(change):
    return studies(f"studies: {{leakage: {change}}}")["leakage"]


def test_the_shipped_study_is_the_protocols_grid():
    study = studies()["leakage"]
    assert (study.cells, len(study.conditions), study.seeds) == (640, 16, range(42, 62))
    assert all("levels_100" in sweep.conditions for sweep in study.sweeps)
    assert study.options["primary"] == "levels_100"
    assert all(map(follows_protocol, study.arms))


def test_seeds_count_from_each_studys_first():
    found = studies("seeds: 3")
    assert (found["leakage"].seeds, found["synthesis"].seeds) == (range(42, 45), range(3))


def test_null_drops_shipped_entries():
    study = leakage("{sweeps: {rows: null}, conditions: {informative: null, levels_5: null}}")
    assert not {"rows_500", "informative", "levels_5"} & set(study.conditions)
    assert "levels_20" in study.conditions
    assert "synthesis" not in studies("studies: {synthesis: null}")


def test_a_point_that_two_sweeps_share_answers_to_both_names():
    assert leakage("{matched: [[rows_4000, rows_500]]}").options["matched"] == [["levels_100", "rows_500"]]
    study = leakage("{conditions: {rows_4000: null}}")
    assert "levels_100" in study.conditions
    assert 4000 not in study.sweep("rows").conditions.values()


def test_a_shorter_sweep_skips_the_analyses_of_its_lost_points():
    assert "anatomy" not in [table.name for table in leakage("{sweeps: {levels: [5]}}").tables]


def test_null_in_params_is_passed_on():
    study = studies("learners: {lightgbm: {params: {max_depth: null}}}")["leakage"]
    assert study.arms[0].components["learner"].params["max_depth"] is None


@pytest.mark.parametrize(
    "change", ["learners: {lightgbm: {params: {num_leaves: 2}}}", "encoders: {naive: {scope: in_fold}}"]
)
def test_a_changed_model_or_encoder_is_not_compared_with_the_published_one(change):
    assert not follows_protocol(studies(change)["leakage"].arm("levels_5", "naive"))


def test_anatomy_needs_two_classes():
    study = leakage("{anatomy: a, conditions: {a: {task: regression}}}")
    with pytest.raises(InputError, match=r"leakage\.anatomy: needs a target of two classes"):
        preflight.check([study.arm("a", "naive")])


def test_a_changed_condition_is_not_compared_with_the_published_one():
    study = leakage("{base: {rows: 1000}}")
    assert not follows_protocol(study.arm("levels_5", "naive"))
    assert follows_protocol(study.arm("rows_500", "naive"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("seed: 3", "key seed: unknown key; did you mean 'seeds'"),
        ("seeds: 0", "key seeds: 0 is less than"),
        ("studies: {leakage: {seeds: []}}", "key studies.leakage.seeds"),
        ("studies: {leakage: {base: {level: 3}}}", "key studies.leakage.base.level: unknown key"),
        ("studies: {leakage: {encoders: [naiv]}}", "key studies.leakage.encoders: unknown encoder 'naiv'"),
        ("studies: {leakage: {encoders: []}}", "key studies.leakage.encoders"),
        ("studies: {leakage: {sweeps: {levels: [0]}}}", "key studies.leakage.sweeps.levels: 0 is less than"),
        ("studies: {leakage: {sweeps: {level: [3]}}}", "key studies.leakage.sweeps.level: unknown key"),
        ("studies: {leakage: {conditions: {levels_5: {rows: 50}}}}", "'levels_5' is taken"),
        ("studies: {leakage: {conditions: {a: {data: adult, rows: 50}}}}", "conditions.a.rows: has no effect"),
        ("studies: {leakage: {conditions: {a: {data: absent.csv}}}}", "conditions.a.data: 'absent.csv' is not a file"),
        ("studies: {leakage: {conditions: {a: {learner: linear, encoders: [native]}}}}", "conditions.a.encoders"),
        ("studies: {leakage: {conditions: {../a: {}}}}", "key studies.leakage.conditions"),
        ("studies: {leakage: {matched: [[levels_5, informativ]]}}", "leakage.matched: unknown condition 'informativ'"),
        ("studies: {leakage: {anatomy: level_5}}", "leakage.anatomy: unknown condition 'level_5'"),
        ("studies: {leakage: {pooled: [row]}}", "leakage.pooled: unknown sweep 'row'"),
        ("studies: {leakage: {reference: woe}}", "leakage.reference: unknown encoder 'woe'"),
        ("studies: {leakage: {base: {target: y}}}", "leakage.base.target: has no effect on any condition"),
        ("studies: {cells: {base: {rows: 50}}}", "key studies.cells"),
        ("studies: {mine: {}}", "key studies.mine: the study has no conditions"),
        ("studies: {synthesis: {runs: {a: {methods: [official]}}}}", "runs.a.epsilons: official needs a budget"),
        ("studies: {synthesis: {runs: {a: {methods: [official], epsilons: [0]}}}}", "runs.a.epsilons.0"),
        ("encoders: {naive: {use: 'absent_module:Encoder'}}", "cannot find the module"),
        ("seeds: 1000000000", "key seeds: the run has 32,000,000,000 cells"),
    ],
)
def test_bad_config_names_its_key(change, message):
    with pytest.raises(InputError, match=message):
        Plan(studies(change), CodeIndex()).cells("leakage")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("{rows: 12}", "conditions.a.folds: 5 folds need 7 development rows of each class"),
        ("{data: adult, columns: [country]}", "conditions.a: columns: 'country' is not one of"),
        ("{task: regression, encoders: [woe]}", "conditions.a: woe with this learner fails on a regression target"),
        ("{data: adult, columns: []}", "conditions.a: columns: there is no column to encode"),
    ],
)
def test_what_needs_the_data_is_checked_too(settings, message):
    study = leakage(f"{{conditions: {{a: {settings}}}}}")
    with pytest.raises(InputError, match=message):
        preflight.check([arm for arm in study.arms if arm.condition == "a"])


def test_the_schema_describes_every_key():
    schema = yaml.safe_load((workflow_home() / "workflow/schemas/config.schema.yaml").read_text())
    readme = (workflow_home() / "config/README.md").read_text()

    def keys(node):
        if isinstance(node, dict):
            if node.get("additionalProperties") is False:
                yield from node["properties"].items()
            for child in node.values():
                yield from keys(child)

    for name, key in keys(schema):
        assert "description" in key or "description" in schema["$defs"][key["$ref"].rpartition("/")[2]], name
        assert f"`{name}`" in readme


@pytest.mark.parametrize(
    "code",
    [
        # The config is merged beforehand, because Snakemake's Slurm plugin imports pandas.
        f"from math import inf; from leakgauge.studies.engine.session import Session; "
        f"Session({SHIPPED!r}, cores=1, removes_truncated_cells=False)",
        "import leakgauge.cli",
    ],
    ids=["planning", "help"],
)
def test_planning_and_help_import_no_model_library(code, tmp_path):
    probe = f"{code}; import sys; print(*{{'lightgbm', 'sklearn', 'pandas', 'scipy'}} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", probe], cwd=tmp_path, text=True).strip() == ""
