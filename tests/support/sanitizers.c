// The sanitizers' settings, linked into every sanitized program. They dictate these names.
// NOLINTBEGIN(bugprone-reserved-identifier)
#pragma GCC visibility push(default)

const char *__asan_default_options(void) {
    // The gap is where NVIDIA's driver maps memory. Drivers bring their own signal stacks.
    // Oclgrind preloads its library.
    return "exitcode=99:protect_shadow_gap=0:use_sigaltstack=0:allocator_may_return_null=1:"
           "quarantine_size_mb=16:malloc_context_size=8:verify_asan_link_order=0";
}

// Exit code 1 would pass for the command's own verdict on a wrong result.
const char *__ubsan_default_options(void) { return "exitcode=99"; }

// Tracking dynamic thread-local storage crashes the leak check once LLVM is loaded.
const char *__lsan_default_options(void) { return "print_suppressions=0:intercept_tls_get_addr=0"; }

// What other people's code allocates and keeps.
const char *__lsan_default_suppressions(void) {
    return "leak:libpocl\nleak:libLLVM\nleak:libclang\nleak:liboclgrind\nleak:libintelocl\n"
           "leak:libcommon_clang\nleak:libtbb\nleak:libclblast\nleak:libOpenCL\nleak:libhwloc\n"
           "leak:libnvrtc\nleak:libcuda.so\nleak:libnvidia\nleak:libstdc++\nleak:"
           "libRusticlOpenCL\nleak:libMesaOpenCL\n";
}

#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier)
