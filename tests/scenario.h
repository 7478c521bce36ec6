// One program holds many scenarios, since compiling costs more than running. `program NAME` runs one, and
// scenario.py checks each against what it states:
//
//     SCENARIO(name, "root findings", "words of the first finding") { ... }
//
// Root findings are "clean", or a list of KIND, KIND/CAUSE or note:KIND. The words are optional. Lines of the
// body that end in `// !` must be among the findings' sites. A SCENARIO_AND_FIX runs a second time with
// `fixed` set, and must then be clean.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <cstring>

struct Scenario {
    const char *name;
    void (*run)();
    const Scenario *next;
    static inline const Scenario *all;
    Scenario(const char *name, void (*run)()) : name(name), run(run), next(all)
    {
        all = this;
    }
};

#define SCENARIO(name, ...)                                                                                  \
    static void run_##name();                                                                                \
    static Scenario scenario_##name(#name, run_##name);                                                      \
    static void run_##name()
#define SCENARIO_AND_FIX SCENARIO

#define REQUIRE(...) ((__VA_ARGS__) ? void() : (std::printf("failed: %s\n", #__VA_ARGS__), std::exit(3)))

static bool fixed;

int main(int count, char **arguments)
{
    fixed = count > 2;
    for (const Scenario *scenario = Scenario::all; count > 1 && scenario; scenario = scenario->next)
        if (std::strcmp(scenario->name, arguments[1]) == 0) {
            scenario->run();
            return 0;
        }
    return 2;
}
