PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint envs/constraints.txt --editable

.PHONY: run test lint bench

run: .venv/run.done
	$(BIN)/snakemake --cores all

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/dev.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

bench: .venv/bench.done
	benchmarks/install-peers.sh
	$(BIN)/python benchmarks/speed.py $(ROWS)

.venv/run.done: pyproject.toml envs/constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) .
	touch $@

.venv/%.done: .venv/run.done
	$(INSTALL) ".[$*]"
	touch $@
