/* The simulator uses Jansson. A program's own functions with such names must not replace Jansson's. */
VERSION { { local: json_*; jansson_*; }; }
