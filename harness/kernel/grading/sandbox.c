#include "harness/kernel/grading/sandbox.h"

#include "harness/base/support.h"
#include "harness/data/values.h"
#include "kernels/runtime/sim/tools.h"

#include <glob.h>
#include <sys/prctl.h>
#include <unistd.h>

// The sandbox's home, cache and temporary folder, in memory. It is not /tmp, so that it hides no
// file that is to be shown.
#define SCRATCH "/run/syncfold/scratch"
#define SCRATCH_BYTES "268435456"
#define PROGRAMS "/run/syncfold"

// Drivers and compilers need these. Any other variable may hold a secret.
#define KEPT_VARIABLES                                                                             \
    "^(PATH|LD_LIBRARY_PATH|(SYNCFOLD|OCL_ICD|OCLGRIND|POCL|RUSTICL|CUDA|OMP)_\\w+|"               \
    "(ASAN|LSAN|UBSAN)_OPTIONS)$"
// Only these parts of an installation, since /usr/src or /opt/course may hold the solutions.
#define INSTALLED_PARTS "{bin,lib,lib32,lib64,libexec,include,targets,share/{pocl,clc},*-linux-gnu}"
#define SYSTEM_FILES                                                                               \
    "{/etc/{ld.so.cache,alternatives,OpenCL},/sys,/nix/store,/opt/{rocm*,amdgpu*,intel}}"
#define GPU_FILES "/dev/{nvidia*,dri,kfd,dxg}"

static GStrv common_words;

static void add_matches(GStrvBuilder *words, const char *option, const char *pattern) {
    glob_t found = {0};
    glob(pattern, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        g_strv_builder_add_many(words, option, found.gl_pathv[i], found.gl_pathv[i], NULL);
    globfree(&found);
}

// Under the name that leads to it from the current folder. In a/../b, there must be an a.
static void show(GStrvBuilder *words, const char *path) {
    for (const char *up = path; (up = strstr(up, "/../")); up++) {
        g_autofree char *passed =
            g_canonicalize_filename(intern_format("%.*s/", (int)(up - path), path), NULL);
        g_strv_builder_add_many(words, "--dir", passed, NULL);
    }
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_strv_builder_add_many(words, "--ro-bind-try", path, whole, NULL);
}

// What lies in /usr is shown already, and nothing can be mounted on the links there.
static void show_installation(GStrvBuilder *words, const char *prefix) {
    if (prefix && *prefix == '/' && prefix[1] && !g_str_equal(prefix, "/usr") &&
        !g_str_equal(prefix, g_get_home_dir()))
        add_matches(words, "--ro-bind-try", intern_format("%s/" INSTALLED_PARTS, prefix));
}

// Of a file in its bin or lib, or below.
static void show_installation_of(GStrvBuilder *words, const char *file) {
    g_auto(GStrv) parts =
        g_regex_split_simple("/(?:bin|lib|lib64)/", file ? file : "", G_REGEX_RAW, 0);
    if (g_strv_length(parts) > 1)
        show_installation(words, parts[0]);
}

static void show_opencl_drivers(GStrvBuilder *words) {
    const char *chosen = g_getenv("OCL_ICD_VENDORS");
    glob_t found = {0};
    glob(intern_format("%s{,/*}", chosen && *chosen ? chosen : "/etc/OpenCL/vendors"), GLOB_BRACE,
         NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        g_autofree char *library = NULL;
        if (!g_str_has_suffix(found.gl_pathv[i], ".icd") ||
            !g_file_get_contents(found.gl_pathv[i], &library, NULL, NULL))
            continue;
        show_installation_of(words, library);
        if (!g_str_has_prefix(found.gl_pathv[i], "/etc/OpenCL/"))
            show(words, found.gl_pathv[i]);
    }
    globfree(&found);
}

static void show_system(GStrvBuilder *words) {
    // These stay links, as PoCL finds its headers through /lib/../share.
    static const char *const roots[] = {"/bin", "/lib", "/lib32", "/lib64"};
    for (size_t i = 0; i < SF_COUNT(roots); i++) {
        g_autofree char *target = g_file_read_link(roots[i], NULL);
        g_strv_builder_add_many(words, target ? "--symlink" : "--ro-bind-try",
                                target ? target : roots[i], roots[i], NULL);
    }
    add_matches(words, "--ro-bind-try", "/usr{,/local,/local/cuda*}/" INSTALLED_PARTS);
    add_matches(words, "--ro-bind-try", SYSTEM_FILES);
    add_matches(words, "--dev-bind-try", GPU_FILES);
    show_installation(words, g_getenv("CUDA_HOME"));
    show_installation_of(words, g_getenv("SYNCFOLD_NVRTC"));
    g_auto(GStrv) libraries = g_strsplit(or_empty(g_getenv("LD_LIBRARY_PATH")), ":", 0);
    for (char **folder = libraries; *folder; folder++)
        show_installation_of(words, intern_format("%s/", *folder));
    const char *const tools[] = {sf_sim_compiler(), "addr2line", "oclgrind"};
    for (size_t i = 0; i < SF_COUNT(tools); i++) {
        g_autofree char *path = g_find_program_in_path(tools[i]);
        show_installation_of(words, path);
    }
    show_opencl_drivers(words);
}

// `env` goes first, since a process can still read a variable that it has merely unset.
static void add_environment(GStrvBuilder *words) {
    g_strv_builder_add(words, "-i");
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_regex_match_simple(KEPT_VARIABLES, *name, G_REGEX_RAW, 0))
            g_strv_builder_add(words, intern_format("%s=%s", *name, g_getenv(*name)));
    g_strv_builder_add_many(words, "HOME=" SCRATCH, "TMPDIR=" SCRATCH,
                            "POCL_CACHE_DIR=" SCRATCH "/pocl", "CUDA_CACHE_DISABLE=1", NULL);
}

static GStrv make_common_words(const char *bubblewrap, bool is_recent) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    add_environment(words);
    // As process 1, the judge takes no signal from the kernel that it checks.
    g_strv_builder_add_many(words, bubblewrap, "--unshare-all", "--cap-drop", "ALL", "--as-pid-1",
                            "--die-with-parent", "--new-session", "--proc", "/proc", "--dev",
                            "/dev", "--dir", "/tmp", NULL);
    if (is_recent)
        g_strv_builder_add_many(words, "--size", SCRATCH_BYTES, NULL);
    g_strv_builder_add_many(words, "--tmpfs", SCRATCH, NULL);
    show_system(words);
    g_autofree char *folder = executable_folder();
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_strv_builder_add_many(words, "--ro-bind", self, PROGRAMS "/syncfold", NULL);
    // One by one, as they may be links.
    g_autoptr(GDir) plugins = g_dir_open(intern_format("%s/plugins", folder), 0, NULL);
    for (const char *name; plugins && (name = g_dir_read_name(plugins));)
        g_strv_builder_add_many(words, "--ro-bind-try",
                                intern_format("%s/plugins/%s", folder, name),
                                intern_format(PROGRAMS "/plugins/%s", name), NULL);
    return g_strv_builder_end(words);
}

sf_status sandbox_run(const char *const *arguments, const char *const *shown,
                      double timeout_seconds, child_result *result) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)common_words);
    g_autofree char *folder = g_get_current_dir();
    g_strv_builder_add_many(words, "--dir", folder, NULL);
    for (; *shown; shown++)
        show(words, *shown);
    g_strv_builder_add_many(words, "--chdir", folder, "--remount-ro", "/dev", "--remount-ro", "/",
                            PROGRAMS "/syncfold", NULL);
    g_strv_builder_addv(words, (const char **)arguments);
    g_auto(GStrv) all = g_strv_builder_end(words);
    return run_child(&(child_request){(const char *const *)all, .timeout_seconds = timeout_seconds,
                                      .program = "env"},
                     result);
}

static sf_status try_sandbox(const char *bubblewrap, bool is_recent) {
    enum { TIMEOUT_SECONDS = 30 };
    g_strfreev(common_words);
    common_words = make_common_words(bubblewrap, is_recent);
    g_auto(child_result) result = {0};
    SF_TRY(sandbox_run((const char *[]){"--version", NULL}, (const char *[]){NULL}, TIMEOUT_SECONDS,
                       &result));
    if (result.ending.how == PROCESS_EXITED && result.ending.code == 0)
        return SF_OK;
    return sf_fail(SF_UNSUPPORTED, "bubblewrap cannot make one on this system (%s)",
                   printable_line(g_strstrip(result.err)));
}

sf_status sandbox_prepare(void) {
    g_autofree char *bubblewrap = g_find_program_in_path("bwrap");
    if (!bubblewrap)
        return sf_fail(SF_UNSUPPORTED, "bubblewrap is not installed (package bubblewrap)");
    // That of Ubuntu 22.04 cannot limit the size of a folder.
    return try_sandbox(bubblewrap, true) == SF_OK ? SF_OK : try_sandbox(bubblewrap, false);
}

void sandbox_seal(void) {
    // The user's shell may have left a file or a folder open.
    closefrom(STDERR_FILENO + 1);
    // Or the kernel could reach this process's memory and output through /proc.
    prctl(PR_SET_DUMPABLE, 0);
}
