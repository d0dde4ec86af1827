// GCC's sanitizers make a kernel call these at each access and each basic block. They are linked in
// place of the sanitizers' own runtimes, and pass everything on to the machine.
extern "C" {

__attribute__((visibility("default"))) syncfold_port_fields syncfold_port;

#define SERVE(request, how, first, second, third)                                                  \
    syncfold_call_record call = {request,                                                          \
                                 how,                                                              \
                                 {(unsigned long long)(first), second, third},                     \
                                 (const char *)__builtin_return_address(0),                        \
                                 (const char *)__builtin_dwarf_cfa()};                             \
    [[maybe_unused]] unsigned long long answer = syncfold_port.serve(syncfold_port.machine, &call)

unsigned long long syncfold_ask(syncfold_request request, unsigned how, unsigned long long first,
                                unsigned long long second, unsigned long long third) {
    SERVE(request, how, first, second, third);
    return answer;
}

#define ACCESS(name, request, is_volatile, bytes)                                                  \
    void __tsan_##name##bytes(void *address) { SERVE(request, is_volatile, address, bytes, 0); }
#define ACCESSES(bytes)                                                                            \
    ACCESS(read, SYNCFOLD_READ, 0, bytes)                                                          \
    ACCESS(write, SYNCFOLD_WRITE, 0, bytes)                                                        \
    ACCESS(volatile_read, SYNCFOLD_READ, 1, bytes)                                                 \
    ACCESS(volatile_write, SYNCFOLD_WRITE, 1, bytes)
ACCESSES(1)
ACCESSES(2)
ACCESSES(4)
ACCESSES(8)
ACCESSES(16)

void __tsan_read_range(void *address, unsigned long bytes) {
    SERVE(SYNCFOLD_READ, 0, address, bytes, 0);
}
void __tsan_write_range(void *address, unsigned long bytes) {
    SERVE(SYNCFOLD_WRITE, 0, address, bytes, 0);
}

// std::copy and std::fill end in these, and the C library's own would hide their accesses.
void *memmove(void *target, const void *source, unsigned long bytes) {
    { SERVE(SYNCFOLD_READ, 0, source, bytes, 0); }
    SERVE(SYNCFOLD_WRITE, 0, target, bytes, 0);
    for (unsigned long done = 0; done < bytes; done++) {
        unsigned long i = target < source ? done : bytes - 1 - done;
        static_cast<volatile char *>(target)[i] = static_cast<const char *>(source)[i];
    }
    return target;
}

void *memset(void *target, int byte, unsigned long bytes) {
    SERVE(SYNCFOLD_WRITE, 0, target, bytes, 0);
    for (unsigned long i = 0; i < bytes; i++)
        static_cast<volatile char *>(target)[i] = (char)byte;
    return target;
}

void __tsan_vptr_update(void *, void *) {}
void __tsan_init() {}
void __ubsan_handle_type_mismatch_v1(void *, void *address) {
    SERVE(SYNCFOLD_MISALIGNED, 0, address, 0, 0);
}
void __ubsan_handle_missing_return(void *) { SERVE(SYNCFOLD_NO_RETURN, 0, 0, 0, 0); }

// A lane that is about to go round a loop again first waits, at the loop's end, for those that are
// still in its body. Going forwards it needs no such stop.
void __sanitizer_cov_trace_pc() {
    if (!syncfold_port.wants_steps)
        return;
    const char *site = (const char *)__builtin_return_address(0),
               *frame = (const char *)__builtin_dwarf_cfa();
    if (frame == syncfold_port.step_frame && site <= syncfold_port.step_site) {
        syncfold_call_record call = {SYNCFOLD_STEP, 0, {}, syncfold_port.step_site, frame};
        syncfold_port.serve(syncfold_port.machine, &call);
    }
    syncfold_port.step_site = site;
    syncfold_port.step_frame = frame;
}

// A __shared__ variable is compiled as thread-local, and this gives it its place in the block.
void *__tls_get_addr(const unsigned long *module_and_offset) {
    return syncfold_port.shared + module_and_offset[1];
}

// Including <iostream> makes an object that calls these. A kernel needs nothing of what they do.
void *__dso_handle;
int __cxa_atexit(void (*)(void *), void *, void *) { return 0; }
void _ZNSt8ios_base4InitC1Ev() {}
void _ZNSt8ios_base4InitD1Ev() {}

// Every `extern __shared__` array becomes another name for this one.
alignas(SYNCFOLD_SLOT_BYTES) __thread char syncfold_dynamic_shared[SYNCFOLD_SHARED_BYTES];
}
