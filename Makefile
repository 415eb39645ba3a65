# make serve [LANGUAGES=en,it] [PORT=8000] [HOST=127.0.0.1] [NLTK_DATA=DIR] [ENCODER=none]
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
BENCH := $(BIN)/python bench
WORDNET ?= $(or $(SHINAR_CACHE),$(HOME)/.cache/shinar)/downloads/wordnet.zip

.PHONY: serve setup test lint check-core check-install train lock bench \
	$(addprefix bench-,build server sparql game wsd parallel linking wikipedia scale)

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
	@# Or a script beside a clone named shinar would import that folder, and find nothing in it.
	@mkdir -p .venv/links && ln -sfn ../../shinar .venv/links/shinar
	@echo ../../../links > "$$($(BIN)/python -c 'import site; print(site.getsitepackages()[0])')/shinar-links.pth"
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

# Every figure whose data is given: see docs/benchmarks.md.
bench: bench-build bench-server bench-sparql bench-game $(if $(WSD),bench-wsd) $(if $(PARALLEL),bench-parallel) \
	$(if $(LINKS),bench-linking) $(if $(DUMP),bench-wikipedia bench-scale)

bench-build: $(READY)
	$(BENCH)/build.py build/bench

bench-server: build/bench/current
	$(BENCH)/serve.py build/bench
	$(BENCH)/interfaces.py build/bench
	$(BENCH)/lookups.py build/bench build/wn
	$(BENCH)/sweep.py build/bench

bench-sparql: build/bench/current
	$(BENCH)/sparql.py build/bench build/virtuoso
	$(BENCH)/stress.py build/bench

bench-game: build/bench/current
	rm -rf build/game && $(BENCH)/game.py build/game
	$(BENCH)/game_speed.py build/bench

bench-wsd: build/bench/current
	$(BENCH)/wsd.py build/bench $(WSD)
	$(BENCH)/speed.py build/bench $(WSD)

bench-parallel: build/bench/current
	$(BENCH)/word_alignment.py build/bench $(PARALLEL)
	$(BENCH)/parallel.py build/bench $(WSD)
	$(BENCH)/gaps.py build/bench

bench-linking: build/wikipedia/current
	$(BENCH)/links.py build/wikipedia $(LINKS)
	$(BENCH)/ppr.py $(PPR) build/ppr

bench-wikipedia: build/wikipedia/current
	$(BENCH)/wikipedia.py $(DUMP) $(WIKIEXTRACTOR)
	$(BENCH)/taxonomy.py build/wikipedia
	$(if $(SIMILARITY),$(BENCH)/similarity.py build/wikipedia $(SIMILARITY))
	$(BENCH)/sew.py hide $(DUMP) build/enwiki-hidden.xml
	$(BIN)/shinar build --kb build/hidden --languages en --encoder none --keep-link-targets --source wikipedia=build/enwiki-hidden.xml
	$(BENCH)/sew.py score build/hidden $(DUMP)

bench-scale: build/bench/current
	rm -rf build/scale
	$(BENCH)/graph.py build/bench build/scale/graph $(WSD)
	for times in 1 10; do $(BENCH)/scale.py $(DUMP) build/scale/$$times $$times --memory 3GB --encoder none --source wordnet=$(WORDNET); done

build/bench/current: | $(READY)
	$(BIN)/shinar build --kb build/bench

train: build/bench/current build/wikipedia/current
	$(BENCH)/train.py build/bench $(WSD) build/wikipedia $(LINKS) build/ppr $(PPR)

build/wikipedia/current: | $(READY)
	$(BIN)/shinar build --kb build/wikipedia --languages it --keep-link-targets --source wikipedia=$(DUMP)

lock: $(READY)
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		pyproject.toml --output-file requirements.lock
