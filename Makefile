PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run test bench snapshots pictures clean

run: .venv/.run
	@$(BIN)/tui-bandit $(ARGS)

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n auto

bench: .venv/.dev
	$(INSTALL) pymab mabwiser
	$(BIN)/python -m benchmarks $(ARGS)

snapshots: .venv/.dev
	REFRESH_SNAPSHOTS=1 $(BIN)/pytest -q tests/ui/test_snapshots.py

pictures: .venv/.dev
	REFRESH_PICTURES=1 $(BIN)/pytest -q tests/test_docs.py -k examples

clean:
	rm -rf .venv

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv (once)..."
	@$(INSTALL) -e .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[dev]'
	@touch $@ .venv/.run
