// Preloaded into every program that a project's build starts. A compiler, by whatever path it was called,
// is replaced by `warpbook --stand-in TOOL PATH ARGV...` before its main function runs.
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <regex.h>
#include <unistd.h>

namespace
{

bool matches(const char *name, const char *pattern)
{
    regex_t regex;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool found = regexec(&regex, name, 0, nullptr, 0) == 0;
    regfree(&regex);
    return found;
}

const char *tool_named(const char *name)
{
    if (strcmp(name, "nvcc") == 0)
        return getenv("WARPBOOK_INSIDE_NVCC") ? nullptr : "nvcc";
    if (matches(name, "^(.*-linux-.*-)?(gcc|g\\+\\+|cc|c\\+\\+|clang|clang\\+\\+)(-[0-9.]+)?$"))
        return "host";
    return matches(name, "^(.*-)?strip$") ? "strip" : nullptr;
}

// The GNU C library gives a constructor the arguments of main.
__attribute__((constructor)) void intercept(int count, char **argv)
{
    const char *warpbook = getenv("WARPBOOK_STAND_IN");
    char path[PATH_MAX] = "";
    if (!warpbook || readlink("/proc/self/exe", path, sizeof path - 1) <= 0)
        return;
    const char *tool = tool_named(strrchr(path, '/') + 1);
    if (!tool)
        return;
    const char *first[] = {warpbook, "--stand-in", tool, path};
    constexpr size_t added = sizeof first / sizeof *first;
    auto words = static_cast<char **>(calloc(added + size_t(count) + 1, sizeof(char *)));
    if (words) {
        memcpy(words, first, sizeof first);
        memcpy(words + added, argv, size_t(count) * sizeof *argv);
        unsetenv("LD_PRELOAD");
        execv(warpbook, words);
    }
    perror(warpbook);
    _exit(127);
}

} // namespace
