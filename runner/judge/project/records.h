// What the stand-ins' records say about a build that has ended.
#pragma once
#include "judge/project/project.h"
#include "judge/sandbox/process.h"

// An array of the file's records.
json_t *records_read(const char *path);

// Sets the rest of a build that has its copy. False if the command or the program's name is at fault.
bool records_interpret(Job *job, const ProjectSpec *spec, UnitPurpose purpose, const json_t *records,
                       const Finished *finished, ProjectBuild *build, GError **error);
