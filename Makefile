PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
CONSTRAINTS ?= constraints.txt
INSTALLED := .venv/.installed
PIP := $(BIN)/python -m pip install --constraint $(CONSTRAINTS)

.PHONY: install lab test check format docs tables benchmark

install: $(INSTALLED)

# Without a GPU, PyPI's torch would bring gigabytes of CUDA. It serves if the CPU build cannot be had.
.venv/.created:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "samekind needs Python 3.11 or later. Name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	-[ "$$(uname)" != Linux ] || command -v nvidia-smi || $(PIP) --quiet --no-deps --retries 0 --timeout 10 torch --index-url https://download.pytorch.org/whl/cpu
	touch $@

.venv/.plain: pyproject.toml constraints.txt | .venv/.created
	$(PIP) --editable .
	touch $@

$(INSTALLED): pyproject.toml constraints.txt | .venv/.created
	$(PIP) --editable ".[dev]"
	touch .venv/.plain $@

lab: .venv/.plain
	$(BIN)/samekind lab $(if $(FILE),"$(FILE)")

# Three workers keep two cores busy while the browser's tests wait.
# By default, files with few tests go last. Those are the slowest, so one worker would end idle.
test: install
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

node_modules/.package-lock.json: package-lock.json
	npm ci

check: install node_modules/.package-lock.json
	npm run check
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/deptry lib widgets
	$(BIN)/nbstripout --verify notebooks/*.ipynb
	$(BIN)/zensical build --strict

format: install node_modules/.package-lock.json
	$(BIN)/ruff format .
	npm run format

docs: install
	$(BIN)/zensical serve

tables: install
	$(BIN)/python docs/fill_tables.py

benchmark: install
	$(BIN)/python benchmarks/suite.py
