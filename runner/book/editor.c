// clangd's own CUDA support rejects toolkits newer than itself. So the workspace turns that off, and has it
// read the toolkit's headers as nvcc would. Only the ignored editor folder is particular to one machine.
#include "book/editor.h"

#include "book/paths.h"

#define EDITOR_FOLDER STATE_FOLDER "/editor"

static const char flags[] = "-xcuda\n"
                            "-std=c++17\n"
                            "--cuda-host-only\n"
                            "-nocudainc\n"
                            "-nocudalib\n"
                            "-ferror-limit=0\n"
                            "-Xclang\n"
                            "-fcuda-allow-variadic-functions\n"
                            "-idirafter" EDITOR_FOLDER "/include\n"
                            "-idirafter" EDITOR_FOLDER "/include/cccl\n"
                            "-include" EDITOR_FOLDER "/prelude.h\n";

static const char prelude[] =
    "// What nvcc puts before every file, for the editor's sake only.\n"
    "#pragma clang system_header\n"
    "#define __CUDACC__\n"
    "#include <cuda.h>\n"
    "#include <cuda_runtime.h>\n"
    "#include <device_launch_parameters.h>\n"
    "extern \"C\" {\n"
    "__device__ int printf(const char *, ...);\n"
    "__device__ void *malloc(size_t);\n"
    "__device__ void free(void *);\n"
    "__device__ void *memcpy(void *, const void *, size_t);\n"
    "__device__ void *memset(void *, int, size_t);\n"
    "__device__ void __assert_fail(const char *, const char *, unsigned, const char *);\n"
    "cudaError_t cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);\n"
    "unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void * = 0);\n"
    "}\n";

static char *toolkit_of(const char *program)
{
    g_autofree char *found = g_find_program_in_path(program);
    g_autofree char *real = found ? realpath(found, NULL) : NULL;
    return real ? g_canonicalize_filename("../..", real) : NULL;
}

static char *find_headers(void)
{
    g_autofree char *in_use = toolkit_of(g_getenv("NVCC") ? g_getenv("NVCC") : "nvcc");
    const char *toolkits[] = {in_use, g_getenv("CUDA_HOME"), "/usr/local/cuda", paths_toolkit()};
    for (size_t i = 0; i < G_N_ELEMENTS(toolkits); i++) {
        g_autofree char *header = g_build_filename(toolkits[i], "include", "cuda_runtime.h", NULL);
        if (toolkits[i] && g_file_test(header, G_FILE_TEST_EXISTS))
            return g_path_get_dirname(header);
    }
    return NULL;
}

bool editor_write_settings(Store *store, GError **error)
{
    if (!store_write_text(store, "compile_flags.txt", flags, STORE_IF_ABSENT, error) ||
        !store_write_text(store, EDITOR_FOLDER "/prelude.h", prelude, STORE_REPLACE, error))
        return false;
    g_autofree char *headers = find_headers();
    if (headers)
        store_link(store, EDITOR_FOLDER "/include", headers);
    return true;
}
