// Where this copy of the program keeps its files. All are absolute and found from the executable's own
// place, so a build tree, an install and an unpacked tarball work alike. The strings live for ever.
#pragma once

extern const char warpbook_version[];

const char *paths_executable(void);
const char *paths_prefix(void);  // holds bin, lib and share
const char *paths_share(void);   // PREFIX/share/warpbook: the built-in pack, and harness/
const char *paths_lib(void);     // PREFIX/lib/warpbook: libwarpbook-sim.so and link-flags
const char *paths_cache(void);   // $XDG_CACHE_HOME/warpbook; may not exist yet
const char *paths_toolkit(void); // paths_cache()/cuda, where `make setup` puts a bin/nvcc if there is none
