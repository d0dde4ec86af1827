// Include harness/kernel/findings.h instead, and delete this file.
#include "harness/kernel/findings.h"
