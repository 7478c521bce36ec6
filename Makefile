# build/ has the layout of an installed copy, so the program finds its files the same way in both.
BUILD ?= build
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
PYTHON ?= /usr/bin/python3
JOBS ?= $(shell nproc)
PKG_CONFIG ?= pkg-config

# Activating a conda environment sets CC to a compiler that cannot see the system's libraries, and BUILD to
# the name of a platform.
ifeq ($(origin CC) $(findstring -conda,$(CC)),environment -conda)
BUILD := build
CC := env PATH=/usr/bin:/bin cc
PKG_CONFIG := /usr/bin/pkg-config
CFLAGS := -O2 -g
LDFLAGS :=
endif

WARNINGS := -Wall -Wextra $(if $(WERROR),-Werror)
COMMON := -std=gnu11 -D_GNU_SOURCE -Irunner -I$(BUILD)/obj -MMD -MP $(WARNINGS)

RUNNER_PACKAGES := gio-unix-2.0 jansson yaml-0.1 ncursesw md4c libarchive libelf libseccomp
RUNNER_CFLAGS = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(RUNNER_PACKAGES)))
RUNNER_LIBS = $(shell $(PKG_CONFIG) --libs $(RUNNER_PACKAGES)) -liberty -lm
SIM_CFLAGS := -fPIC -fvisibility=hidden -ffp-contract=off -fno-math-errno
SIM_LIBS := -ldw -lelf -ljansson -liberty -lm -ldl -lpthread
# Libraries bundled in lib/warpbook come first. An RPATH, unlike a RUNPATH, also serves their own needs.
rpath = -Wl,--disable-new-dtags,-rpath,'$$ORIGIN$(1)'

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(sort $(shell find $(wildcard $(1)) -name '*.c')))
CLI_OBJECTS := $(call objects,runner/cli runner/tui)
RUNNER_OBJECTS := $(call objects,runner/finding runner/book runner/judge runner/report runner/class runner/study)
SIM_RUNTIME_OBJECTS := $(call objects,runner/sim/runtime)
SIM_CORE_OBJECTS := $(filter-out $(SIM_RUNTIME_OBJECTS),$(call objects,runner/finding runner/sim))
COMMANDS := $(sort $(basename $(notdir $(wildcard runner/cli/commands/*.c))))
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/*_test.c))
DATA := $(addprefix $(BUILD)/share/warpbook/,exercises solutions content harness classroom scripts)
LINK_FLAGS := $(patsubst runner/sim/runtime/%,$(BUILD)/lib/warpbook/%,$(wildcard runner/sim/runtime/link-flags))

.PHONY: all runner sim unit-tests setup run test test-sanitized test-class test-slurm
.PHONY: test-answers test-corpus test-aarch64 test-gradescope fuzz lint bench install uninstall dist clean FORCE
all: runner sim
runner: $(BUILD)/bin/warpbook $(DATA) $(BUILD)/share/warpbook/include
sim: $(BUILD)/lib/warpbook/libwarpbook-sim.so $(LINK_FLAGS)
unit-tests: $(UNIT_TESTS)

$(BUILD)/bin/warpbook: $(CLI_OBJECTS) $(BUILD)/obj/runner.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(call rpath,/../lib/warpbook) -o $@ $^ $(RUNNER_LIBS)

$(BUILD)/lib/warpbook/libwarpbook-sim.so: $(SIM_CORE_OBJECTS) $(SIM_RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(call rpath) -shared -Wl,-soname,$(@F) -Wl,--exclude-libs,ALL -o $@ $^ $(SIM_LIBS)

# Checked programs link this, so it takes none of CFLAGS, such as a sanitizer.
$(BUILD)/lib/warpbook/warpbook-hooks.o: runner/sim/runtime/host/frequent_hooks.c $(BUILD)/obj/runner/sim/runtime/host/frequent_hooks.o
	@mkdir -p $(@D)
	$(CC) $(filter-out -MMD -MP,$(COMMON)) $(SIM_CFLAGS) -O2 -c -o $@ $<

# The checksum makes cached programs link again when the hooks change.
$(BUILD)/lib/warpbook/link-flags: runner/sim/runtime/link-flags $(BUILD)/lib/warpbook/warpbook-hooks.o
	{ cat $<; echo -l:warpbook-hooks.o; echo "-Wl,--defsym=warpbook_hooks=$$(cksum <$(@D)/warpbook-hooks.o | cut -d' ' -f1)"; } >$@

$(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/obj/runner.a $(BUILD)/obj/sim.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(RUNNER_LIBS) $(SIM_LIBS)

$(BUILD)/obj/runner.a: $(RUNNER_OBJECTS)
$(BUILD)/obj/sim.a: $(SIM_CORE_OBJECTS)
$(BUILD)/obj/runner.a $(BUILD)/obj/sim.a:
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/obj/runner/sim/%.o: runner/sim/%.c
	@mkdir -p $(@D)
	$(CC) $(COMMON) $(SIM_CFLAGS) $(CFLAGS) -c -o $@ $<

# Both the program and the simulator link these, so they are built as the simulator is: without GLib.
$(BUILD)/obj/runner/finding/%.o: runner/finding/%.c
	@mkdir -p $(@D)
	$(CC) $(COMMON) $(SIM_CFLAGS) $(CFLAGS) -c -o $@ $<

$(BUILD)/obj/%.o: %.c | $(BUILD)/obj/commands.def
	@mkdir -p $(@D)
	$(CC) $(COMMON) $(RUNNER_CFLAGS) $(CFLAGS) -c -o $@ $<

# A file in runner/cli/commands is a command; nothing else lists them.
$(BUILD)/obj/commands.def: FORCE
	@mkdir -p $(@D)
	@printf 'COMMAND(%s)\n' $(COMMANDS) | cmp -s - $@ || printf 'COMMAND(%s)\n' $(COMMANDS) >$@

$(DATA):
	@mkdir -p $(@D)
	@ln -sfnr $(@F) $@

# Headers for the libraries that the simulator has and a small toolkit lacks.
$(BUILD)/share/warpbook/include:
	@mkdir -p $(@D)
	@ln -sfnr runner/sim/runtime/cublas/include $@

# These set the machine up first, so they build in a make of their own.
SUBMAKE_FLAGS = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))
SETUP = BUILD=$(BUILD) JOBS=$(JOBS) PYTHON=$(PYTHON) scripts/setup
PYTEST = $(PYTHON) -m pytest -n $(WORKERS) $(TESTS)
WORKERS ?= 2

setup:
	+@$(SETUP) run

run: setup
	@test -d workspace/.warpbook || $(BUILD)/bin/warpbook init workspace >/dev/null
	@$(BUILD)/bin/warpbook -C workspace

test:
	+@$(SETUP) test
	@$(MAKE) $(SUBMAKE_FLAGS) --silent unit-tests
	WARPBOOK_BUILD=$(BUILD) $(PYTEST)

# The simulator's library gets UBSan alone: in the learner's process it replaces malloc, memcpy and
# pthread_create, as ASan must. Its core runs under both in the unit tests.
SANITIZED := $(BUILD)/sanitized
SANITIZED_CFLAGS := -O1 -g -fno-omit-frame-pointer -fsanitize=undefined -fno-sanitize-recover=all \
    -Wno-builtin-declaration-mismatch
test-sanitized:
	+@$(SETUP) test
	@$(MAKE) $(SUBMAKE_FLAGS) --silent BUILD=$(SANITIZED) CFLAGS='$(SANITIZED_CFLAGS) -fsanitize=address' runner unit-tests
	@$(MAKE) $(SUBMAKE_FLAGS) --silent BUILD=$(SANITIZED)/sim CFLAGS='$(SANITIZED_CFLAGS)' sim
	@cp -R $(SANITIZED)/sim/lib $(SANITIZED)
	WARPBOOK_BUILD=$(SANITIZED) WARPBOOK_SANITIZED=1 G_SLICE=always-malloc ASAN_OPTIONS=exitcode=99 \
	    UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 $(PYTEST)

# qemu-user has no seccomp, so the sandbox is left out.
test-aarch64:
	+@$(SETUP) test aarch64
	+BUILD=$(BUILD)/aarch64 JOBS=$(JOBS) scripts/with-aarch64 $(PYTHON) -m pytest -n $(WORKERS) \
	    $(or $(TESTS),tests/unit tests/conformance tests/ptx) --ignore tests/unit/sandbox_test.c

fuzz:
	BUILD=$(BUILD) tests/fuzz/run

test-answers: all
	$(BUILD)/bin/warpbook verify --gpu=off

test-corpus:
	+WARPBOOK_WHOLE_CORPUS=1 $(MAKE) --no-print-directory test TESTS=tests/corpus

test-class: all
	$(PYTHON) tests/class/whole_class.py --students 300 --exercises 10

test-gradescope: all
	$(PYTHON) tests/class/gradescope_trial.py

test-slurm: all
	tests/class/slurm.sh

lint: $(BUILD)/obj/commands.def
	@scripts/setup lint
	@LINT_CFLAGS="$(filter-out -MMD -MP,$(COMMON)) $$($(PKG_CONFIG) --cflags $(RUNNER_PACKAGES) | sed 's/-I/-isystem /g')" \
	    scripts/lint $(ONLY)

bench: all
	bench/run $(BUILD)/bin/warpbook

# A shell such as dash or zsh leaves the ~ in PREFIX=~/.local as it is.
TARGET = $(DESTDIR)$(if $(filter ~/%,$(firstword $(PREFIX))),$(HOME)$(patsubst ~%,%,$(PREFIX)),$(PREFIX))

install: all
	scripts/install $(BUILD) "$(TARGET)"

uninstall:
	scripts/install --remove "$(TARGET)"

dist: all
	@scripts/dist $(BUILD)

clean:
	rm -rf $(BUILD)

.SECONDARY:
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
