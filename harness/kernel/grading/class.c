#include "harness/kernel/grading/class.h"

#include "harness/base/exit_codes.h"
#include "harness/base/output.h"
#include "harness/base/support.h"
#include "harness/kernel/grading/rows.h"

typedef struct {
    size_t position;
    submission_result result;
    bool is_done;
} class_member;

typedef struct {
    const grading_request *request;
    GAsyncQueue *finished;
    GRWLock machine; // whoever writes has it alone
} class_run;

static bool blames_the_machine(const submission_result *result) {
    return result->code == EXIT_DEVICE_FAILURE && !result->is_late &&
           (result->trouble || !*result->child.out);
}

static void check_member(void *task, void *context) {
    class_member *member = task;
    class_run *run = context;
    g_rw_lock_reader_lock(&run->machine);
    member->result = check_submission(run->request, member->position);
    g_rw_lock_reader_unlock(&run->machine);
    // A neighbour may have taken the memory.
    if (run->request->count > 1 && blames_the_machine(&member->result)) {
        child_result_release(&member->result.child);
        g_rw_lock_writer_lock(&run->machine);
        member->result = check_submission(run->request, member->position);
        g_rw_lock_writer_unlock(&run->machine);
    }
    g_async_queue_push(run->finished, member);
}

static void print_as_it_spoke(const grading_request *request, const class_member *member) {
    const submission_result *result = &member->result;
    if (request->count > 1)
        printf("%s==> %s <==\n", member->position ? "\n" : "",
               printable_line(request->paths[member->position]));
    fputs(result->trouble ? "" : result->child.out, stdout);
    flush_standard_output();
    if (result->trouble)
        note("%s", result->trouble);
    else
        fputs(result->child.err, stderr);
    if (result->withheld)
        note("%s", result->withheld);
    if (request->is_sandboxed && blames_the_machine(result))
        note("if the sandbox hides a driver or a compiler, show its folder with -I, or try "
             "--sandbox off");
}

static int print_in_order(const class_run *run, class_member *members) {
    const grading_request *request = run->request;
    if (request->is_csv)
        print_grading_header(request);
    int code = EXIT_FINE;
    for (class_member *next = members; next < members + request->count; next++) {
        while (!next->is_done)
            ((class_member *)g_async_queue_pop(run->finished))->is_done = true;
        if (request->is_csv)
            print_grading_row(request, request->paths[next->position], &next->result);
        else
            print_as_it_spoke(request, next);
        flush_standard_output();
        code = MAX(code, next->result.code);
        child_result_release(&next->result.child);
    }
    return code;
}

int check_class(const grading_request *request) {
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    class_run run = {request, .finished = finished};
    g_autoptr(GError) error = NULL;
    GThreadPool *pool = g_thread_pool_new(check_member, &run,
                                          (int)MIN(request->jobs, request->count), true, &error);
    if (error) {
        note("cannot start the jobs: %s", error->message);
        return EXIT_DEVICE_FAILURE;
    }
    class_member *members = g_new0(class_member, request->count);
    g_rw_lock_init(&run.machine);
    for (size_t i = 0; i < request->count; i++) {
        members[i].position = i;
        g_thread_pool_push(pool, &members[i], NULL);
    }
    int code = print_in_order(&run, members);
    g_thread_pool_free(pool, false, true);
    g_rw_lock_clear(&run.machine);
    g_free(members);
    return code;
}
