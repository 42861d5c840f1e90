# Every target sets up .venv from requirements.lock first.
PYTHON ?= python3
STUDY ?=
BIN := .venv/bin
READY := .venv/ready
ARM_TESTS := tests/kernels/simd tests/kernels/subtraction tests/kernels/vectors tests/kernels/test_cycles.py \
	tests/engines/octal tests/engines/subtraction/test_infinite.py
export UV_COMPILE_BYTECODE := 1

.PHONY: run test test-slow test-arm lint bench mutants setup lock

run: $(READY)
	$(BIN)/nimsweep run $(if $(STUDY),"$(STUDY)")

test: $(READY)
	$(BIN)/python -m compileall -q analysis
	$(BIN)/pytest -n 2 -m "not slow"

test-slow: $(READY)
	$(BIN)/python -m compileall -q analysis
	$(BIN)/pytest -n 2 -m slow

test-arm: $(READY)
	tests/on-arm -m pytest -n 2 -m "not slow" -k "not graph and not gallery and not a_run" $(ARM_TESTS)
	rm -rf .venv/arm/results
	tests/on-arm -m nimsweep run tests/every-kernel.yaml --out .venv/arm/results
	$(BIN)/nimsweep verify .venv/arm/results

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY)
	$(BIN)/python benchmarks/bench.py $(ROWS)

mutants: $(READY)
	$(BIN)/python tests/mutants.py $(ONLY)

setup: $(READY)

lock: $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate -o requirements.lock

$(READY): requirements.lock pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python -r requirements.lock -e .
	touch $@

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
