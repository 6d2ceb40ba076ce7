PYTHON ?= python$(shell cat .python-version)
VENV ?= .venv
BIN := $(VENV)/bin
ENV := $(VENV)/installed
LOWEST := .venv-lowest
BUILD := $(BIN)/python -m tools.website.build
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
LIBRARY_TESTS := tests --ignore tests/book --numprocesses 2

.PHONY: book site translation-test class-test test test-library test-lowest notebooks handouts slides pdf browser-test lint fuzz slips experiments benchmark
.NOTPARALLEL:

book: $(ENV)
	rm -rf _build/html
	$(BUILD)

test: $(ENV)
	$(ONE_THREAD) $(BIN)/pytest --nbval --numprocesses auto --maxprocesses 4

test-library: $(ENV)
	$(ONE_THREAD) $(BIN)/pytest $(LIBRARY_TESTS)

test-lowest: $(LOWEST)/installed
	$(ONE_THREAD) $(LOWEST)/bin/pytest $(LIBRARY_TESTS)

translation-test: $(ENV)
	rm -rf _build/zh
	$(BIN)/python -m tools.translation.notebooks --output _build/zh
	$(ONE_THREAD) $(BIN)/pytest --nbval --numprocesses auto --maxprocesses 4 _build/zh tests/book/translation

notebooks: $(ENV)
	$(BIN)/python -m tools.execute

handouts: $(ENV)
	$(BIN)/python -m tools.handouts

slides: $(ENV) node_modules/.package-lock.json
	$(BIN)/python -m tools.website.slides

pdf: $(ENV)
	rm -rf _build/html
	$(BUILD) --pdf

# What is published. The pages come last, so that they link to the slides and turn the editors on.
site: $(ENV) node_modules/.package-lock.json
	rm -rf _build/html
	$(BIN)/python -m tools.website.slides
	$(BIN)/python -m tools.website.python_runtime
	$(BUILD) --pdf

browser-test: site
	$(BIN)/pytest tests/browser --numprocesses 2 --dist worksteal

# nbgrader is not in requirements.txt, since it would add its menus to every student's JupyterLab.
# It runs alembic from PATH.
class-test: $(ENV)
	$(BIN)/python -m pip install --quiet --requirement requirements.txt nbgrader==0.9.6
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/pytest tests/classroom

lint: $(ENV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

fuzz: $(ENV)
	$(BIN)/python -m tools.fuzz

slips: $(ENV)
	$(BIN)/python -m tools.slips

experiments: $(ENV)
	$(BIN)/python -m tools.experiments $(EXPERIMENTS)

benchmark: site
	$(BIN)/python -m benchmarks.pages
	$(BIN)/python -m benchmarks.playground
	$(BIN)/python -m pip install --requirement requirements.txt --editable ".[benchmark]"
	$(BIN)/python -m benchmarks

$(ENV): requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --requirement requirements.txt
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts

# Wheels only, so that a Python too new for these releases fails at once and compiles nothing.
$(LOWEST)/installed: pyproject.toml tools/authors/lowest_versions.py
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/python -m tools.authors.lowest_versions > $(LOWEST)/requirements.txt
	$(LOWEST)/bin/python -m pip install --quiet --only-binary :all: \
		--requirement $(LOWEST)/requirements.txt --editable .
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)
