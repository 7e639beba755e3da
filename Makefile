PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
CONDA ?= micromamba
export PATH := $(CURDIR)/.venv/bin:$(PATH)
INSTALL := .venv/bin/pip install --quiet --constraint constraints.txt --editable

.PHONY: run setup test mypy pytest test-slow release fast strict ensemble paper

run: .venv/.highlighter  ## Highlight the bundled example with the shipped model
	.venv/bin/qelens highlight examples/translations.jsonl --format text
	.venv/bin/qelens highlight examples/translations.jsonl -o example.html

setup: .venv/.everything  ## Install every extra

test: setup  ## Lint, type-check and test
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	$(MAKE) --jobs 2 mypy pytest

mypy:
	.venv/bin/mypy

pytest:
	.venv/bin/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

test-slow: setup .venv/servers  ## Tests that need servers or minutes; each starts its own
	.venv/bin/pytest -m slow

release: setup  ## Train and measure the shipped model
	.venv/bin/dvc repro release/dvc.yaml

fast strict ensemble: setup  ## The same for the model of that name
	.venv/bin/dvc repro release/named/dvc.yaml:report@$@

paper: setup  ## Run the paper's whole study
	.venv/bin/dvc repro paper/dvc.yaml

.venv/servers: | .venv/bin/pip
	$(CONDA) create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge \
		seaweedfs etcd kubernetes-server kubernetes-client

.venv/bin/pip:
	$(PYTHON) -m venv .venv

.venv/.highlighter: pyproject.toml constraints.txt | .venv/bin/pip
	$(INSTALL) .
	touch $@

.venv/.everything: pyproject.toml constraints.txt | .venv/bin/pip
	$(INSTALL) '.[dev]'
	touch $@ .venv/.highlighter
