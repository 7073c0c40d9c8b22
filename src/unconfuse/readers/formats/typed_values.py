"""Values of typed formats that stand for plain text or lists."""

import numpy as np
import polars as pl

_UUID = r"^(.{8})(.{4})(.{4})(.{4})(.{12})$"


def bytes_as_text(column: pl.Series) -> pl.Series:
    """Text where the bytes are that, else hexadecimal, with 16 bytes written as the UUID that a CSV would hold."""
    digits = column.bin.encode("hex")
    is_text = digits.str.contains(r"^([2-7].|[cd].[89ab].|e.([89ab].){2}|f[0-4]([89ab].){3})*$")
    written = digits.str.replace(_UUID, "$1-$2-$3-$4-$5")
    chosen = is_text.arg_true()
    return written.scatter(
        chosen, pl.Series([each.decode(errors="replace") for each in column.gather(chosen)], dtype=pl.String)
    )


def dense_vectors(vectors: pl.Series) -> pl.Series:
    """Spark ML stores a vector with many zeros as its size, and the places and values of the rest."""
    fields = vectors.struct.unnest().with_columns(pl.col("values").cast(pl.List(pl.Float64)))
    is_sparse = fields["indices"].is_not_null()
    if not is_sparse.any():
        return fields["values"]
    sparse = fields.with_row_index("row").filter(is_sparse)
    table = np.zeros((len(fields), sparse["size"].cast(pl.Int64).to_numpy().max()))
    entries = sparse.filter(pl.col("indices").list.len() > 0).explode("indices", "values")
    table[entries["row"].to_numpy(), entries["indices"].cast(pl.Int64).to_numpy()] = entries["values"].to_numpy()
    return pl.Series(table).cast(pl.List(pl.Float64)).zip_with(is_sparse, fields["values"])
