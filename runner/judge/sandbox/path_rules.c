#include "judge/sandbox/path_rules.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LOW_DESCRIPTORS = 64 };

#define FILE_RIGHTS                                                                                          \
    (LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE)
#define READ_RIGHTS (LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define ALL_RIGHTS ((LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1)

static void allow_paths(int rules, const Words *paths, __u64 rights)
{
    for (const char *const *path = words_list(paths); *path; path++) {
        struct landlock_path_beneath_attr rule = {
            .allowed_access = g_file_test(*path, G_FILE_TEST_IS_DIR) ? rights : rights & FILE_RIGHTS,
            .parent_fd = open(*path, O_PATH | O_CLOEXEC),
        };
        if (rule.parent_fd < 0)
            continue;
        syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
        close(rule.parent_fd);
    }
}

int path_rules_new(const Words *reads, const Words *writes)
{
    struct landlock_ruleset_attr handled = {.handled_access_fs = ALL_RIGHTS};
    int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (rules < 0)
        return -1;
    allow_paths(rules, reads, READ_RIGHTS);
    allow_paths(rules, writes, ALL_RIGHTS);
    // The caller may lay its own descriptors over the low numbers before the rules are enforced.
    int moved = fcntl(rules, F_DUPFD_CLOEXEC, LOW_DESCRIPTORS);
    close(rules);
    return moved;
}

gboolean path_rules_enforce(int rules)
{
    return syscall(SYS_landlock_restrict_self, rules, 0) == 0;
}
