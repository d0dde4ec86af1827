#include <Python.h>

#include "harness/experiments/peers/python.h"

#include <dlfcn.h>

static bool start(const char *script) {
    // Packages expect the interpreter's names to be global.
    if (!dlopen(PYTHON_LIBRARY, RTLD_NOW | RTLD_GLOBAL))
        return false;
    PyConfig settings;
    PyConfig_InitIsolatedConfig(&settings);
    PyConfig_SetBytesString(&settings, &settings.executable, PYTHON_EXECUTABLE);
    bool has_failed = PyStatus_Exception(Py_InitializeFromConfig(&settings));
    PyConfig_Clear(&settings);
    return !has_failed && PyRun_SimpleString(script) == 0;
}

static bool call(const char *function, const char *argument, const char **answer) {
    static PyObject *text;
    PyObject *result = PyObject_CallMethod(PyImport_AddModule("__main__"), function, "s", argument);
    PyObject *kind = NULL, *traceback = NULL;
    if (!result)
        PyErr_Fetch(&kind, &result, &traceback);
    Py_XSETREF(text, PyObject_Str(result));
    *answer = PyUnicode_AsUTF8(text);
    bool has_returned = !kind;
    Py_XDECREF(result);
    Py_XDECREF(kind);
    Py_XDECREF(traceback);
    return has_returned;
}

const python_module syncfold_python = {PYTHON_EXECUTABLE, start, call};
