"""The other columns, read only for `explain`, `columns.time` and `show`."""
