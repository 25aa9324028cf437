PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench install models reader constraints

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

reader: install
	$(BIN)/forecue train reader corpus --utterances tests/data/utterances.tsv --output forecue/models/reader/bundled

models: install
	$(BIN)/forecue scenario fit --bundled
	$(BIN)/forecue train risk --synthetic --force --output forecue/models/risk/synthetic.safetensors

# Moves every pin to its newest version. `make constraints UPGRADE=` only adds what is missing.
# Torch's GPU libraries are left for torch to pin, since each of its builds needs others.
UPGRADE ?= --upgrade
constraints: $(BIN)/uv
	env -u UV_TORCH_BACKEND $(BIN)/uv pip compile pyproject.toml --group dev $(UPGRADE) --quiet \
	    --universal --python-version 3.11 --fork-strategy fewest --no-annotate \
	    --custom-compile-command "make constraints" --output-file constraints.txt
	grep -vE '^(cuda-|nvidia-|triton=)' constraints.txt >constraints.new
	mv constraints.new constraints.txt

install: .venv/installed

# uv keeps every download in its cache, so only the first install fetches torch.
# UV_TORCH_BACKEND=cpu (or auto, cu128, ...) chooses another build of it.
.venv/installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python \
	    --constraints constraints.txt --editable . --group dev
	touch $@

$(BIN)/uv:
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt uv
