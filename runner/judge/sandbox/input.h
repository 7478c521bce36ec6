// Our standard input, kept so that every run of a program gets the same bytes. It is read only as a running
// program has room for it, so a terminal or a pipe that never closes delays nothing.
#pragma once
#include <glib.h>
#include <poll.h>
#include <stdbool.h>

typedef struct Input Input;

Input *input_new(void);
Input *input_new_fixed(const char *text); // that text, in place of ours
void input_free(Input *input);

// How far one program has read it.
typedef struct {
    Input *input;
    int pipe; // non-blocking; closed and -1 once all is sent
    size_t sent;
} Feed;

// Sends what it can without waiting, and says what to wait for.
struct pollfd feed_advance(Feed *feed);
