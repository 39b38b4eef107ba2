# `make demo`, `make test` and `make bench` need only Python 3.11+ and make. They set up $(VENV) themselves.

PYTHON ?= python3
VENV ?= .venv
SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := $(VENV)/$(SCRIPTS)
OLDEST := $(VENV)-oldest
STACKS := $(VENV)-stacks
PIP := $(BIN)/python -m pip install --quiet
SOURCES := pyproject.toml examples/connect_four/pyproject.toml
OLDEST_TESTS := tests/app/test_cli.py tests/app/test_arena.py tests/app/test_balance.py \
	tests/adapters/test_gym_vector.py tests/engine/test_components.py tests/engine/test_compiler.py \
	tests/table/test_server.py

.PHONY: demo test test-bounds test-oldest test-stacks test-wheel lint bench leaderboard

demo: $(VENV)/.plain
	$(BIN)/python -m bee_app.demo queenz

test: $(VENV)/.with-dev
	$(BIN)/bee compile --no-training
	$(BIN)/python -m pytest -q -n 2 --dist worksteal --durations 15

# Jitted code does not otherwise notice an index out of range.
test-bounds: $(VENV)/.with-dev
	NUMBA_BOUNDSCHECK=1 $(BIN)/python -m pytest -q -n 2 --dist worksteal \
		tests/games tests/placement tests/engine/test_fuzz.py -k "not plain_python and not 2339"

# A short slice, in an environment of its own, on the lowest versions that pyproject.toml allows.
test-oldest: $(OLDEST)/.installed
	$(OLDEST)/$(SCRIPTS)/python -m pytest -q $(OLDEST_TESTS) \
		-k "not (queenz or radioactive or planet or petrichor)"

# The examples that need other libraries, in an environment of its own, and all that train at their full length.
test-stacks: $(STACKS)/.installed
	$(STACKS)/$(SCRIPTS)/python -m pytest -v -rP tests/examples/stacks.py

test-wheel: $(VENV)/.with-dev
	PYTHON=$(abspath $(BIN))/python bash .ci/wheel

lint: $(VENV)/.with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy examples/*.py examples/connect_four
	$(BIN)/lint-imports

bench: $(VENV)/.with-train $(VENV)/.with-peers
	$(BIN)/bee bench --peers --full --rounds 7 --write docs/speed.md

leaderboard: $(VENV)/.with-train
	$(BIN)/python -m tools.leaderboard docs/leaderboard.md runs/leaderboard --readme README.md

$(VENV)/pyvenv.cfg $(OLDEST)/pyvenv.cfg $(STACKS)/pyvenv.cfg:
	$(PYTHON) -m venv $(@D)

$(VENV)/.plain: $(SOURCES) | $(VENV)/pyvenv.cfg
	$(PIP) -e .
	touch $@

$(OLDEST)/.installed: $(SOURCES) | $(OLDEST)/pyvenv.cfg
	$(OLDEST)/$(SCRIPTS)/python tools/lowest_versions.py >$(OLDEST)/lowest.txt
	$(OLDEST)/$(SCRIPTS)/python -m pip install --quiet --constraint $(OLDEST)/lowest.txt \
		-e ".[balance,web]" -e examples/connect_four httpx hypothesis pytest
	touch $@

$(STACKS)/.installed: pyproject.toml examples/stacks/requirements.txt | $(STACKS)/pyvenv.cfg
	$(STACKS)/$(SCRIPTS)/python -m pip install --quiet --requirement examples/stacks/requirements.txt -e . pytest
	touch $@

# An installed torch is left alone. Otherwise take a CPU build, since the default one is gigabytes on Linux:
# from pip's own sources if they have one, then from PyTorch's index, and only then whatever pip picks.
$(VENV)/.torch: | $(VENV)/pyvenv.cfg
	$(BIN)/python -c "import importlib.util, sys; sys.exit(not importlib.util.find_spec('torch'))" \
		|| $(PIP) "torch==2.13.0+cpu" 2>/dev/null \
		|| $(PIP) --retries 1 --timeout 15 --index-url https://download.pytorch.org/whl/cpu "torch>=2.8" 2>/dev/null \
		|| $(PIP) "torch==2.13.0" \
		|| $(PIP) "torch>=2.8"
	touch $@

$(VENV)/.with-%: $(SOURCES) $(VENV)/.torch
	$(PIP) -e ".[$*]" -e examples/connect_four
	touch $@
