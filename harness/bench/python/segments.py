"""Reductions along an axis and of segments. Each writes into the caller's output, as ours does."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from driver import Case


def with_numpy(case: Case) -> Callable[[], Any]:
    array, out = case.inputs[0], case.output
    functions: dict[str, Any] = {"sum": np.add, "min": np.minimum}
    if len(case.inputs) > 1:
        starts = case.inputs[1][:-1]
        return partial(functions[case.op].reduceat, array, starts, out=out)
    axis = 1 if case.data.startswith("rows") else 0
    matrix = array.reshape((-1, case.parameter) if axis else (case.parameter, -1))
    if case.op == "argmax":
        return partial(matrix.argmax, axis, out=out)
    return partial(functions[case.op].reduce, matrix, axis, out=out)
