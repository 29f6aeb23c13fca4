PYTHON ?= python3
BIN := .venv/bin

ifneq ($(wildcard ../shared/data),)
export REGRESS_LAB_DATA ?= $(abspath ../shared/data)
endif

.PHONY: run lint quick test benchmark

run: .venv/run.ready
	$(BIN)/streamlit run app.py $(OPTIONS)

lint: .venv/test.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# No page, browser or server, and no test that is marked slow.
quick: lint
	$(BIN)/pytest -n 2 -m "not slow" $(addprefix --ignore tests/,browser deploy pages site test_docs.py) $(OPTIONS)

test: lint
	$(BIN)/pytest -n 2 --dist loadfile $(OPTIONS)

benchmark: .venv/benchmark.ready
	$(BIN)/python -m benchmarks $(OPTIONS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/run.ready: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	touch $@

.venv/%.ready: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable ".[$*]"
	touch $@
