// The global symbols of an object file.
#pragma once
#include <stdbool.h>

typedef bool (*SymbolTest)(const char *symbol, bool defined);

// A copy of the first that passes the test; NULL if none does, or the file is no object.
char *symbols_find(const char *object, SymbolTest test);
