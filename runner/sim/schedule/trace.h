// The answers of a run. Choices are numbered from 0, and only answers other than the usual one are kept.
//
// trace = count { " " number ":" answer }
#pragma once
#include "sim/schedule/schedule.h"

// The script answers the first `count` choices.
void trace_load_script(const char *text);
bool trace_is_scripted(void); // the next choice is
uint32_t trace_scripted_answer(const Candidates *candidates);

void trace_record(uint32_t answer, uint32_t usual);
uint64_t trace_length(void);

// Forgets the choices from that number on.
void trace_rewind(uint64_t length);

// The first `length` choices, as a script; the caller frees it. NULL if there are too many unusual answers.
char *trace_text(uint64_t length);

// The same, followed by one more answer.
char *trace_text_with(uint64_t length, uint32_t answer);
