// What the class page's script needs to show any one result: sources, findings and reports.
#pragma once
#include "class/gradebook.h"
#include "class/marks_folder.h"

// JSON with no "<" in it, so that it can stand inside a <script>.
char *page_data(const MarksFolder *output, const Gradebook *gradebook);
