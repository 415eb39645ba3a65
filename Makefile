# make serve [LANGUAGES=en,it] [PORT=8000] [HOST=127.0.0.1] [NLTK_DATA=DIR] [ENCODER=none]
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: serve setup test lint check-core check-install bench bench-linking bench-sparql train lock

serve: $(READY)
	@$(BIN)/shinar build --if-needed $(if $(LANGUAGES),--languages "$(LANGUAGES)") $(call given,NLTK_DATA,--nltk-data) $(call given,ENCODER,--encoder)
	@exec $(BIN)/shinar serve $(call given,HOST,--host) $(call given,PORT,--port)

# Only from make's command line: some shells export HOST, which would open the server to the network.
given = $(if $(findstring command line,$(origin $(1))),$(2) "$($(1))")

setup: $(READY)

$(READY): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Shinar needs Python 3.11 or later: make PYTHON=python3.12")'
	@echo "Setting up .venv: about a minute and 1.2 GB."
	@test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/pip install --quiet uv; }
	@$(BIN)/uv pip install --python $(BIN)/python --compile-bytecode --requirements requirements.lock --editable .
	@touch $@

test: $(READY)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# mypy does not follow setuptools' package-dir, so it reads the packages staged as they install.
lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/lib && mkdir -p build/lib && cp -R shinar build/lib/
	cp -R api disambiguation kg ontology release server sparql build/lib/shinar/
	cd build/lib && ../../$(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache -p shinar
	cd build/lib && ../../$(BIN)/lint-imports --config ../../pyproject.toml --no-cache

# Builds the real data for English and four more languages, and checks its answers. ENCODER=default adds ten minutes.
check-core: $(READY)
	$(BIN)/shinar build --kb build/check-core --languages es,fr,ja,ar --encoder $(or $(ENCODER),none)
	SHINAR_TEST_CORE=build/check-core $(BIN)/pytest tests/test_core.py

# The wheel, in a clean environment. INSTALL=git+file://$$PWD checks that way instead.
check-install: $(READY)
	rm -rf build/lib build/install && $(BIN)/uv build --quiet --wheel --out-dir build/install
	$(BIN)/uv venv --quiet build/install/venv
	$(BIN)/uv pip install --quiet --python build/install/venv --constraints requirements.lock $(or $(INSTALL),build/install/*.whl)
	build/install/venv/bin/python tests/check_install.py

bench: $(READY)
	$(BIN)/python bench/build.py build/bench
	$(BIN)/python bench/serve.py build/bench
	$(BIN)/python bench/interfaces.py build/bench
	$(BIN)/python bench/lookups.py build/bench build/wn
	$(BIN)/python bench/wsd.py build/bench $(WSD)
	$(BIN)/python bench/speed.py build/bench $(WSD)

# It needs Debian's virtuoso-opensource-7-bin, and the knowledge base of `make bench`.
bench-sparql: $(READY)
	$(BIN)/python bench/sparql.py build/bench build/virtuoso
	$(BIN)/python bench/stress.py build/bench

# These two take DUMP, LINKS and PPR, and the second WSD too: see docs/benchmarks.md.
bench-linking: build/wikipedia/current
	$(BIN)/python bench/links.py build/wikipedia $(LINKS)
	$(BIN)/python bench/ppr.py $(PPR) build/ppr

train: build/wikipedia/current
	$(BIN)/shinar build --kb build/bench --if-needed
	$(BIN)/python bench/train.py build/bench $(WSD) build/wikipedia $(LINKS) build/ppr $(PPR)

build/wikipedia/current: | $(READY)
	$(BIN)/shinar build --kb build/wikipedia --languages it --keep-link-targets --source wikipedia=$(DUMP)

lock: $(READY)
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		pyproject.toml --output-file requirements.lock
