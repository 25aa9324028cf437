PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench install models

demo: install
	$(BIN)/forecue demo

test: lint
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# PARTS="start commands" chooses some; see docs/figures.md.
bench: install
	$(BIN)/python -m benchmarks.wide $(PARTS)

models: install
	$(BIN)/forecue scenario fit --bundled
	$(BIN)/forecue train risk --synthetic --force --output forecue/models/risk/synthetic.safetensors

install: .venv/installed

# uv keeps every download in its cache, so only the first install fetches torch.
# UV_TORCH_BACKEND=cpu (or auto, cu128, ...) chooses another build of it.
.venv/installed: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	test -x $(BIN)/uv || $(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable . --group dev
	touch $@
