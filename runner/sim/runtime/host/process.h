// The start and the normal end of the program.
#pragma once

// Sets the runtime up, the first time only. Another library's initialiser can run before ours and call the
// program's inline functions, start threads or use CUDA, so each of those ways in calls this first.
void process_start(void);
