PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
READY := .venv/.tests
export PATH := $(BIN):$(PATH)

.PHONY: lab test bench refresh messages lock

lab: .venv/.course
	"$(BIN)/kurs" lab lessons

test: $(READY)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-cache
	"$(BIN)/pytest" -n 2 --dist loadscope $(if $(ALL),,-m "not slow") $(PYTEST_OPTIONS)

bench: $(READY)
	"$(BIN)/python" -m pip install --quiet -r benchmarks/requirements.txt
	"$(BIN)/python" -m benchmarks $(ONLY)

refresh: $(READY)
	"$(BIN)/python" -m tools.refresh $(ONLY)

messages: $(READY)
	"$(BIN)/python" -m tools.translate $(ADD)

# Needs uv. Pins for every platform and for Python 3.11 and later.
PIN := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
lock:
	$(PIN) pyproject.toml -o requirements.txt
	$(PIN) pyproject.toml --extra homework --group test -c requirements.txt -o tests/requirements.txt
	$(PIN) --group bench -c tests/requirements.txt -o benchmarks/requirements.txt

# Even an editable install copies the JupyterLab extension.
.venv/.course: pyproject.toml requirements.txt $(wildcard extension/*)
	$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'kurs needs Python 3.11 or later: try make PYTHON=python3.12')"
	$(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install --quiet -r requirements.txt -e .
	touch $@

$(READY): .venv/.course tests/requirements.txt
	"$(BIN)/python" -m pip install --quiet -r tests/requirements.txt
	touch $@
