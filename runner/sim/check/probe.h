// Compares the accesses made through two source lines with each other, and reports the result as "probe".
#pragma once

// `file` is the end of the path of the user's file, such as its name. Call it before the program runs.
void probe_begin(const char *file, int first_line, int second_line);
