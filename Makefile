PYTHON ?= python3
BIN := .venv/bin
export PATH := $(PATH):$(CURDIR)/.tools/bin:$(CURDIR)/.tools/macos/bin
# Packages are compiled as they are first used: most of SciPy never is.
unexport PYTHONDONTWRITEBYTECODE

# A worker takes a whole file, whose tests share their frozen twins and compiled objects. The files
# go in order, since the last ones are short. If pytest loaded golden-guard's own plugin, it would
# rewrite the whole package for its assertions.
PYTEST := $(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder \
	--disable-plugin-autoload -p xdist -p timeout -p hypothesispytest

# The layers that build little or no C, and one twin from end to end.
QUICK := support csource model reference config scenes vectors views native/test_rule.py \
	verdict/diagnosis/test_edges.py commands/test_check.py github/test_comment.py projects/test_imu.py
SLOW := reference/test_labels.py support/test_processes.py vectors/test_formats.py

.PHONY: demo test test-quick test-all test-windows lint tools constraints clean

demo: .venv/installed
	$(BIN)/golden-guard run examples/imu

test:
	@$(MAKE) --no-print-directory --jobs 3 lint tools .venv/wheels/downloaded
	$(PYTEST) $(ARGS)

test-quick: .venv/installed-dev
	$(PYTEST) $(addprefix tests/,$(QUICK)) \
		$(addprefix --ignore tests/,$(SLOW)) -k "not no_junk" $(ARGS)

test-all: .venv/installed-dev
	@sh scripts/install-cross-tools.sh
	@EVERY_COMBINATION=1 $(MAKE) --no-print-directory test
	@$(MAKE) --no-print-directory test-windows ARGS=

test-windows: .venv/installed-dev tools
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	@sh scripts/install-windows.sh
	bash scripts/windows-python.sh -m pytest tests/platforms $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

tools:
	@sh scripts/install-tools.sh

# Pins the newest versions that pyproject.toml allows, for every platform and Python from 3.10 on.
constraints: .venv/installed-dev
	echo hatchling | $(BIN)/uv pip compile pyproject.toml - --quiet --upgrade --universal \
		--python-version 3.10 --only-binary :all: --no-annotate \
		--custom-compile-command "make constraints" --output-file constraints.txt
	echo matplotlib | $(BIN)/uv pip compile - --constraint constraints.txt --quiet --upgrade \
		--universal --python-version 3.10 --only-binary :all: --no-annotate \
		--custom-compile-command "make constraints" --output-file constraints-html.txt

clean:
	rm -rf .venv .tools

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable '.[dev]'
	@touch $@ .venv/installed

# The tests install golden-guard afresh, as pre-commit and the Action do, from this folder alone.
.venv/wheels/downloaded: pyproject.toml constraints.txt constraints-html.txt | $(BIN)/python
	$(BIN)/python -m pip download --quiet --dest $(@D) --constraint constraints.txt \
		--constraint constraints-html.txt '.[html]' hatchling
	@touch $@
