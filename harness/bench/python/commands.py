"""What a user would write instead of `syncfold reduce`. Each runs as a process of its own."""


def with_numpy(path: str, op: str) -> None:
    import numpy as np

    print(getattr(np.load(path, mmap_mode="r"), op)())


def with_polars(path: str, op: str, column: str) -> None:
    import polars as pl

    values = pl.col(column) if column else pl.first()
    reduced = getattr(values, op.replace("arg", "arg_"))()
    table = pl.scan_csv(path, has_header=bool(column))
    print(table.select(reduced).collect(engine="streaming").item())
