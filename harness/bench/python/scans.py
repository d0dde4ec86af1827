"""Running sums and maxima, into an array that is there already."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from driver import Case


def with_numpy(case: Case) -> Callable[[], Any]:
    function = np.add if case.op == "sum" else np.maximum
    return partial(function.accumulate, case.inputs[0], dtype=case.output.dtype, out=case.output)
