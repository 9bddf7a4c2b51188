PYTHON ?= $(shell command -v python3.11 || command -v python3)
BIN := .venv/bin

.PHONY: demo ui test test-bluesky lint docs install pins

demo: install  ## Generate a study with planted mechanisms, and run it
	$(BIN)/tagspread demo demo

ui: install  ## Serve the Dagster UI for the demo study
	$(BIN)/tagspread ui demo

# Many tests wait for servers, so three processes suit even two cores.
test: install
	$(BIN)/pytest --numprocesses 3 --dist loadfile

test-bluesky: install  ## Collect from Bluesky's own servers, started locally. Needs Linux and micromamba
	tests/bluesky/run

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/sqlfluff lint sql --processes 0

docs: install
	$(BIN)/python -m docs.generate

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode \
		--constraint constraints.txt --editable '.[dev,bluesky,cluster]'
	touch $@

pins: install  ## Pin the newest versions that pyproject.toml allows
	$(BIN)/uv pip compile --quiet --upgrade --no-header --no-annotate --all-extras \
		--output-file constraints.txt pyproject.toml
