"""Subtree sums. Both packages need the nodes in an order first, and that counts in their time."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from driver import Case
from numpy.typing import NDArray

Array = NDArray[Any]


def downstream_of(case: Case) -> Array:
    """The links, with each root pointing at itself."""
    links = case.inputs[0]
    return np.where(links < 0, np.arange(links.size, dtype=links.dtype), links)


def weights_of(case: Case) -> Array:
    return case.inputs[1] if len(case.inputs) > 1 else np.ones_like(case.output)


def quickest_ordering(downstream: Array) -> Callable[[], Array]:
    """Of pyflwdir's three that take linear time. Each puts parents first."""
    from pyflwdir import core

    def seconds_of(ordering: Callable[[], Array]) -> float:
        ordering()  # which compiles it
        start = time.perf_counter()
        ordering()
        return time.perf_counter() - start

    pits = core.pit_indices(downstream)
    orderings: list[Callable[[], Array]] = [
        lambda: core.idxs_seq_topo(downstream, -1),
        lambda: core.idxs_seq(downstream, pits, -1),
        lambda: core.idxs_seq_dfs(downstream, pits, -1),
    ]
    return min(orderings, key=seconds_of)


def with_pyflwdir(case: Case) -> Callable[[], Any]:
    from pyflwdir import streams

    downstream, weights = downstream_of(case), weights_of(case)
    ordering = quickest_ordering(downstream)
    return lambda: streams.accuflux(downstream, ordering(), weights, -9999)


def with_higra(case: Case) -> Callable[[], Any]:
    """Higra takes one tree, with the leaves first and each parent after its children."""
    import higra

    links, weights = case.inputs[0], weights_of(case)
    ordering = quickest_ordering(downstream_of(case))
    count = links.size

    def work() -> Array:
        upwards = ordering()[::-1]
        is_inner = np.zeros(count + 1, bool)
        is_inner[links] = True
        inner = is_inner[upwards]
        order = np.concatenate((upwards[~inner], upwards[inner]))
        place = np.full(count + 1, count, links.dtype)  # -1 finds the root of all roots
        place[order] = np.arange(count, dtype=links.dtype)
        tree = higra.Tree(np.append(place[links[order]], count))
        own = np.append(weights[order], weights.dtype.type(0))
        sums: Array = higra.accumulate_and_add_sequential(
            tree, own, own[: tree.num_leaves()], higra.Accumulators.sum
        )
        return sums[place[:count]]

    return work
