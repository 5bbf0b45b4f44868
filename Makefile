PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
LOWEST := .venv/lowest
PYTEST := $(BIN)/pytest -q -n auto --dist worksteal

.PHONY: setup run lint format test test-all test-lowest test-cluster benchmark pins

setup: $(READY)

$(READY): pyproject.toml envs/requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -c envs/requirements.txt -e .
	touch $@

.venv/.tools: $(READY)
	$(BIN)/python -m pip install --quiet -c envs/requirements.txt -e '.[dev,pretrained,slurm]'
	touch $@

run: $(READY)
	$(BIN)/snakemake -j8 $(ARGS)

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

format: .venv/.tools
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(BIN)/snakefmt Snakefile workflow/rules

test: lint
	$(PYTEST) -m "not slow and not cluster"

test-all: test test-lowest test-cluster
	$(PYTEST) -m "slow and not cluster"

# The quick tests again, with every dependency at the lowest version that pyproject.toml allows.
test-lowest: .venv/.tools
	$(BIN)/python -m venv $(LOWEST)
	sed -nE '/^dependencies/,/^]/s/^ *"([^>]+)>=([^,"]+).*/\1==\2/p' pyproject.toml > $(LOWEST)/bounds.txt
	$(LOWEST)/bin/python -m pip install --quiet --no-compile -c $(LOWEST)/bounds.txt -e '.[test]'
	$(LOWEST)/bin/pytest -q -n auto --dist worksteal -m "not slow and not cluster"

test-cluster: .venv/.tools
	$(BIN)/pytest -q -rs -m cluster tests/workflow

benchmark: .venv/.tools
	$(BIN)/python -m benchmarks $(ARGS)

# The pins cover every extra, for every platform and Python version that pyproject.toml allows.
pins: .venv/.tools
	$(BIN)/uv pip compile --quiet pyproject.toml --all-extras --universal --python-version 3.11 --no-header --no-annotate \
		--output-file envs/requirements.txt
