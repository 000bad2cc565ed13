# `make demo` and `make test` do all set-up on a fresh machine.
# This file is not named Makefile, because SWI-Prolog's pack_install would then run it.
PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin

# A SWI-Prolog that conda installed into .swipl comes last, so the system's own is preferred.
export PATH := $(PATH):$(CURDIR)/.swipl/bin

.PHONY: demo test lint api peers

demo: $(VENV)/installed
	"$(BIN)/lfitx" demo --out out

# The tests start dozens of Pythons, and each would compile the source if it may not store bytecode.
# With worksteal, neighbouring tests stay on one worker and share their fixtures.
test: $(VENV)/installed-test
	@sh scripts/install-swipl.sh
	@"$(BIN)/python" -m compileall -q lfitx fairsample
	"$(BIN)/python" -m pytest -n auto --maxprocesses 4 --dist worksteal $(TESTS)

lint: $(VENV)/installed-test $(VENV)/installed-lint
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"

api: $(VENV)/installed
	"$(BIN)/python" scripts/api_reference.py

peers: $(VENV)/installed-test
	"$(BIN)/python" -m pip install --quiet --no-deps -r benchmarks/peers.txt

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("lfitx needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

$(VENV)/installed: pyproject.toml $(VENV)/pyvenv.cfg
	"$(BIN)/python" -m pip install --quiet --editable .
	@touch $@

$(VENV)/installed-%: pyproject.toml $(VENV)/pyvenv.cfg
	"$(BIN)/python" -m pip install --quiet --editable '.[$*]'
	@touch $@ $(VENV)/installed
