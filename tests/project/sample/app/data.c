#include <stdio.h>

int read_number(const char *path)
{
    int new = 0; // only C allows this name
    FILE *file = fopen(path, "r");
    return file && fscanf(file, "%d", &new) == 1 && fopen("written.txt", "w") ? new : -1;
}
