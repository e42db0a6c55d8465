# Needs only Python 3.11+ and make. Everything else is installed under .tools and .venv, or found on the machine.
PYTHON ?= python3
UV := .tools/uv/bin/uv
BIN := .venv/bin
export AWS_EC2_METADATA_DISABLED := true
export SAM_CLI_TELEMETRY := 0

.PHONY: demo setup test lint wheel package-test bench

demo: setup web
	$(BIN)/casewise serve --demo $(ARGS)

setup: $(UV)
	$(UV) sync --quiet --locked --inexact --compile-bytecode --python $(PYTHON)
	@$(BIN)/python -m casewise.local.programs postgres > /dev/null

test: setup web browser
	$(BIN)/pytest -q -n 2 --dist worksteal --ignore tests/aws --ignore tests/package $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup web browser
	$(UV) sync --quiet --locked --inexact --compile-bytecode --group bench
	$(BIN)/python -m bench $(ARGS)

wheel: web
	node="$$($(BIN)/python -m casewise.local.programs node)" && PATH="$$node:$$PATH" $(UV) build --quiet --wheel

package-test: wheel
	node="$$($(BIN)/python -m casewise.local.programs node)" && PATH="$$node:$$PATH" $(BIN)/pytest -q tests/package

# Debian's Python comes without ensurepip, which python3-venv adds.
$(UV):
	$(PYTHON) -m venv .tools/uv || { $(SUDO) apt-get update && $(SUDO) apt-get install -y python3-venv && $(PYTHON) -m venv .tools/uv; }
	.tools/uv/bin/pip install --quiet uv

SUDO = $(if $(filter 0,$(shell id -u)),,sudo)

include aws.mk web/web.mk
