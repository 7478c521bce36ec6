# build/ has the layout of an installed copy, so the program finds its files the same way in both.
BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra
COMMON := -std=gnu11 -D_GNU_SOURCE -Irunner -I$(BUILD)/obj -MMD -MP $(WARNINGS)

RUNNER_PACKAGES := gio-unix-2.0 jansson yaml-0.1 ncursesw md4c libzip
RUNNER_CFLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(RUNNER_PACKAGES)))
RUNNER_LIBS = $(shell pkg-config --libs $(RUNNER_PACKAGES)) -lm
SIM_CFLAGS := -fPIC -fvisibility=hidden -ffp-contract=off -fno-math-errno
SIM_LIBS := -ljansson -lm -ldl -lpthread

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(sort $(wildcard $(1))))
CLI_OBJECTS := $(call objects,runner/cli/*.c runner/cli/commands/*.c runner/tui/*.c)
RUNNER_OBJECTS := $(call objects,runner/book/*.c runner/judge/*.c runner/report/*.c runner/class/*.c)
SIM_CORE_OBJECTS := $(call objects,runner/sim/*.c runner/sim/ptx/*.c runner/sim/exec/*.c runner/sim/check/*.c)
SIM_RUNTIME_OBJECTS := $(call objects,runner/sim/runtime/*.c)
COMMANDS := $(sort $(basename $(notdir $(wildcard runner/cli/commands/*.c))))
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/*_test.c))
DATA := $(addprefix $(BUILD)/share/warpbook/,exercises solutions content harness classroom)
LINK_FLAGS := $(patsubst runner/sim/runtime/%,$(BUILD)/lib/warpbook/%,$(wildcard runner/sim/runtime/link-flags))

.PHONY: all runner sim unit-tests clean FORCE
all: runner sim
runner: $(BUILD)/bin/warpbook $(DATA)
sim: $(BUILD)/lib/warpbook/libwarpbook-sim.so $(LINK_FLAGS)
unit-tests: $(UNIT_TESTS)

$(BUILD)/bin/warpbook: $(CLI_OBJECTS) $(BUILD)/obj/runner.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(RUNNER_LIBS)

$(BUILD)/lib/warpbook/libwarpbook-sim.so: $(SIM_CORE_OBJECTS) $(SIM_RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F) -o $@ $^ $(SIM_LIBS)

$(BUILD)/lib/warpbook/link-flags: runner/sim/runtime/link-flags
	@mkdir -p $(@D)
	cp $< $@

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

clean:
	rm -rf $(BUILD)

.SECONDARY:
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
