// What copying code from a web page, a chat or a PDF leaves in a file, and a compiler reports as many errors.
#pragma once
#include "judge/build/source_file.h"

// A compile error for the first such text outside comments and strings, or NULL.
Finding *pasted_text_find(const SourceFile *file);
