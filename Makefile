PYTHON ?= python3
BIN := .venv/bin
CONSTRAINTS ?= constraints.txt
INSTALLED := .venv/.installed

.PHONY: install lab test check docs tables lock benchmark

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "samekind needs Python 3.11 or later. Name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint $(CONSTRAINTS) --editable ".[dev]"
	touch $@

lab: install
	$(BIN)/samekind lab $(if $(FILE),"$(FILE)")

test: install
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile

check: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/deptry lib widgets
	$(BIN)/nbstripout --verify notebooks/*.ipynb
	$(BIN)/mkdocs build --strict

docs: install
	$(BIN)/mkdocs serve

tables: install
	$(BIN)/python docs/fill_tables.py

lock: install
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+cpu$$//' > requirements.lock

benchmark: install
	$(BIN)/python benchmarks/suite.py
