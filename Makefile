# Every target sets up what it needs; only Python 3.11+ and make are assumed.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check
PINS := requirements/pins.txt
SAM := .venv-sam/bin/sam
export SAM_CLI_TELEMETRY := 0
CHECK_PYTHON := $(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Birdbell needs Python 3.11 or newer: run make PYTHON=python3.12")'

.PHONY: deploy validate build build-zips build-native local test-heavy
.PHONY: demo install install-ml test test-ml lint pins
.DEFAULT_GOAL := install

install: .venv/has-birdbell

test: .venv/has-test
	$(BIN)/pytest -q -n auto -m "not heavy"

# make demo [PHOTOS=folder] [LIMIT=200]
demo: .venv/has-sandbox
	@$(BIN)/python -m sandbox.demo $${PHOTOS:+--photos "$$PHOTOS"} $${LIMIT:+--limit "$$LIMIT"}

# Linux only.
test-heavy: .venv/has-test build-zips build-native
	$(BIN)/pytest -q -n auto --dist loadgroup -m "heavy and not ml"

install-ml: .venv-ml/has-birdbell

test-ml: .venv-ml/has-tests
	.venv-ml/bin/pytest -q -n 2 -m ml tests/docs tests/sift tests/models tests/train tests/survey tests/report

lint: .venv/has-test .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

validate: .venv-sam/has-sam
	$(SAM) validate --lint

SAM_BUILD := PATH="$(CURDIR)/.venv-lambda/bin:$$PATH" $(SAM) build

build: .venv-sam/has-sam .venv-lambda/has-python
	$(SAM_BUILD)

# EMAIL, BUDGET and NAMES count only on make's own command line: many shells export an EMAIL for git.
given = $(if $(filter command line,$(origin $(1))),$(2) "$$$(1)")

# It runs `make build` itself, once the credentials have been checked and the questions answered.
deploy: .venv/has-birdbell
	@$(BIN)/python -m birdbell.cli.deploy deploy --sam $(SAM) $(call given,EMAIL,--email) $(call given,BUDGET,--budget) $(call given,NAMES,--names)

# For the tests. `sam deploy` makes the same zips for itself.
build-zips: build
	.venv-sam/bin/python -m layers.archive .aws-sam/build

# The same zips for this machine's processor, to run under the Lambda emulator.
build-native: .venv-sam/has-sam .venv-lambda/has-emulator
	LAMBDA_ARCHITECTURE=$$(uname -m | sed s/aarch64/arm64/) $(SAM_BUILD) --build-dir .aws-sam/native
	.venv-sam/bin/python -m layers.archive .aws-sam/native

# A sandbox and an env file for `sam local invoke`.
local: .venv/has-sandbox build
	@$(BIN)/python -m sandbox.local_invoke

# Apart from .venv: the SAM CLI pins versions that the package has outgrown.
.venv-sam/has-sam: requirements/sam.txt
	@$(CHECK_PYTHON)
	test -x .venv-sam/bin/python || $(PYTHON) -m venv .venv-sam
	.venv-sam/bin/python -m pip --quiet --disable-pip-version-check install -r $<
	@touch $@

# Lambda's version of Python: from PATH or pyenv, or else uv fetches it.
.venv-lambda/has-python: | .venv-sam/has-sam
	@for bin in "$${PYENV_ROOT:-$$HOME/.pyenv}"/versions/3.13*/bin; do PATH="$$PATH:$$bin"; done; \
		.venv-sam/bin/uv venv --quiet --no-project --clear --seed --python 3.13 .venv-lambda
	@touch $@

# The program that calls a handler on Lambda.
.venv-lambda/has-emulator: .venv-lambda/has-python $(PINS)
	.venv-lambda/bin/python -m pip --quiet --disable-pip-version-check install -c $(PINS) --group emulator
	@touch $@

.venv/has-birdbell: pyproject.toml $(PINS)
	@$(CHECK_PYTHON)
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(PIP) install 'pip>=25.1'
	$(PIP) install -c $(PINS) -e .
	@touch $@

# Apart from .venv, which stays free of PyTorch.
ML_PIP := .venv-ml/bin/python -m pip --quiet --disable-pip-version-check
.venv-ml/has-birdbell: pyproject.toml $(PINS) requirements/ml.txt
	@$(CHECK_PYTHON)
	test -x .venv-ml/bin/python || $(PYTHON) -m venv .venv-ml
	$(ML_PIP) install 'pip>=25.1'
	$(ML_PIP) install -c $(PINS) -c requirements/ml.txt -e '.[ml]'
	@touch $@

.venv-ml/has-tests: .venv-ml/has-birdbell
	$(ML_PIP) install -c $(PINS) -c requirements/ml.txt -e '.[ml,yolo]' --group test-ml
	@touch $@

# One of pyproject.toml's dependency groups.
.venv/has-%: .venv/has-birdbell
	$(PIP) install -c $(PINS) --group $*
	@touch $@

# Without its dependencies, which are a whole user interface, and so apart from the other packages.
.venv/has-test: .venv/has-catalogue
.venv/has-catalogue: .venv/has-birdbell
	$(PIP) install --no-deps --no-compile --upgrade --target .venv/catalogue --group catalogue
	@touch $@

pins: .venv/has-pins
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--group test --group test-ml --group lint --group pins --group emulator --output-file $(PINS) pyproject.toml
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--output-file requirements/sam.txt requirements/sam.in
