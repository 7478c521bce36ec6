// A project with a build of its own. It is built in a private copy, with stand-ins for its compilers.
#pragma once
#include "judge/build/unit.h"
#include "judge/project/copy.h"

typedef struct {
    const char *folder;  // copied, and never written
    const char *command; // for sh, in the copy
    const char *program; // that it makes, relative to the folder
    bool is_answer;      // to a lab: it is untrusted, stands alone, and was sized for the simulator
} ProjectSpec;

typedef struct Project Project;

// Nothing is built until it is needed. Any number of attempts may then share the builds, one at a time.
Project *project_new(Judge *judge, const ProjectSpec *spec);
void project_free(Project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)

const ProjectSpec *project_spec(const Project *project);

// One source file that went into the program, and how it was compiled.
typedef struct {
    SourceFile *file;
    Flags flags;
} ProjectSource;

typedef struct {
    ProjectCopy *copy;
    GArray *sources;      // of ProjectSource
    char *executable;     // NULL if it cannot be run
    FindingList findings; // why not; or what of it cannot be checked
} ProjectBuild;

typedef struct {
    UnitPurpose purpose; // for the simulator, optimised for it, or for a GPU
    int gpu_architecture;
    bool prompts; // the program may read the user's terminal
} ProjectRequest;

// Lent until the project is freed. NULL only for trouble of ours, or for a command that is wrong.
const ProjectBuild *project_build(Project *project, Job *job, const ProjectRequest *request, GError **error);
