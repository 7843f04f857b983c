# Every target sets up .venv first. On Windows, type the same commands by hand,
# with .venv\Scripts in place of .venv/bin.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed
TABLES := .venv/study-tables
PYTEST := $(BIN)/python -m pytest

# The chapter that CHAPTER names in full or by number, or else by the start of a word.
chapters = $(basename $(notdir $(wildcard $(1:%=book/%.ipynb))))
NAMED = $(or $(call chapters,$(CHAPTER) $(CHAPTER)-* 0$(CHAPTER)-* ??-$(CHAPTER)),$(call chapters,*-$(CHAPTER)*))

.PHONY: help book quick test test-slow lab refresh pdf lint coursework grade gradebook bench study slides gift

help:
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-11s %s\n", $$1, $$2 }' Makefile

$(READY): requirements.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Name one: make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	touch $@

$(TABLES): $(READY) benchmarks/study/requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps -r benchmarks/study/requirements.txt
	touch $@

book: $(READY) ## run every chapter and build _build/html
	$(BIN)/jupyter-book build . --all --warningiserror --keep-going

quick: $(READY) ## test the package alone
	$(PYTEST) -n auto -m "not slow" minisampler tests \
		$(addprefix --ignore=tests/,benchmarks book coursework tools stored/test_handed_in.py)

test: $(READY) ## run the tests and every chapter, or only CHAPTER=07 or CHAPTER=smote
ifdef CHAPTER
	$(if $(word 2,$(NAMED)),$(error CHAPTER=$(CHAPTER) could be any of $(NAMED)))
	$(if $(NAMED),,$(error There is no chapter $(CHAPTER). Use its number or its name))
	$(PYTEST) --nbval -m "not slow" book tests/book tests/tools -k $(NAMED)
else
	$(PYTEST) -n auto --nbval -m "not slow"
endif

test-slow: $(TABLES) ## run the other tests: the site in browsers, mutants, clusters
	MINISAMPLER_STORED_OUTPUTS=1 $(MAKE) book
	MINISAMPLER_SITE=_build/html $(PYTEST) -n auto --dist worksteal -m slow

lab: $(READY) ## open the chapters in JupyterLab; OPTIONS="--no-browser" and the like
	JUPYTER_CONFIG_PATH=tools/jupyter $(BIN)/python -m jupyterlab book $(OPTIONS)

refresh: $(READY) ## make book/*.ipynb from book/chapters, or only NOTEBOOKS="book/..."
	$(BIN)/python -m tools.refresh $(NOTEBOOKS)

pdf: $(READY) ## print the book to _build/book.pdf (needs Chromium)
	$(BIN)/python -m tools.pdf

slides: $(READY) ## make a deck for each chapter in _build/slides
	$(BIN)/python -m tools.slides

gift: $(READY) ## export the self-check questions to _build/gift, for Moodle
	$(BIN)/python -m tools.gift

lint: $(READY) ## check style, formatting and types
	rm -rf _build/masters && mkdir -p _build/masters && cp coursework/masters/*.md _build/masters
	$(BIN)/python -m jupytext --quiet --to ipynb _build/masters/*.md
	$(BIN)/python -m ruff check . _build/masters/*.ipynb
	$(BIN)/python -m ruff format --check . _build/masters/*.ipynb
	$(BIN)/python -m mypy

coursework: $(READY) ## make the student notebooks and autograders; SEED=n for a cohort
	$(BIN)/python -m coursework.build $(if $(SEED),--seed "$$SEED")

grade: $(READY) ## grade a class in a sandbox: ASSIGNMENT=name SUBMISSIONS=zip-or-folder
	$(BIN)/python -m coursework.grade "$$ASSIGNMENT" "$$SUBMISSIONS" \
		$(if $(TIMEOUT),--timeout "$$TIMEOUT") $(if $(MEMORY),--memory "$$MEMORY") \
		$(if $(JOBS),--jobs "$$JOBS") $(if $(filter no,$(ISOLATE)),--no-isolation)

gradebook: $(READY) ## join the term's grades into one sheet; ROSTER=file.csv is optional
	$(BIN)/python -m coursework.gradebook $(if $(ROSTER),--roster "$$ROSTER")

bench: $(READY) ## time the package beside scikit-learn and imbalanced-learn
	$(BIN)/python -m benchmarks.run

study: $(TABLES) ## rerun the study of chapter 20, or carry on; OPTIONS="--help"
	$(BIN)/python -m benchmarks.study.run $(OPTIONS)
