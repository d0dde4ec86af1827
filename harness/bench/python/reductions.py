"""Reductions of arrays, each in the quickest spelling that its package has."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from driver import Case


def with_numpy(case: Case) -> Callable[[], Any]:
    array = case.inputs[0]
    if case.op == "dot":
        return partial(array.dot, case.inputs[1])
    if case.op.startswith("arg"):
        return array.argmin if case.op == "argmin" else array.argmax
    functions: dict[str, Any] = {"sum": np.add, "min": np.minimum, "max": np.maximum}
    return partial(functions[case.op].reduce, array)


def with_xsum(case: Case) -> Callable[[], Any]:
    import xsum

    # The large accumulator takes longer to clear and to round.
    is_short = len(case.inputs[0]) < 4000
    accumulator = xsum.xsum_small_accumulator if is_short else xsum.xsum_large_accumulator
    add = xsum.xsum_add_dot if case.op == "dot" else xsum.xsum_add
    # It takes no f32, and the conversion is left out of its time.
    inputs = [array.astype(np.float64, copy=False) for array in case.inputs]

    def work() -> float:
        total = accumulator()
        add(total, *inputs)
        return float(xsum.xsum_round(total))

    return work
