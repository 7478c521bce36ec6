// Linked into a program that reads from the user's terminal through our pipes. It buffers as on a terminal,
// where the C library writes out a prompt before it waits for input.
#include <cstdio>

__attribute__((constructor(101))) static void buffer_by_line()
{
    setvbuf(stdin, nullptr, _IOLBF, BUFSIZ);
    setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
}
