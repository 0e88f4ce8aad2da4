"""Reading a file as a `Table` of text, whatever its format.

- A `Grid` is a file's raw cells, before its header is found.
- A *hint* is a test of whether a text is an expected header.
- To *reject* a row is to raise an error about it or, if bad rows are skipped, to mark it.

`read_table` in `read.py` goes through these files:

1. `bytes` unpacks the file.
2. `delimited` parses text, after `decode`, or else `workbook` parses Excel. Each gives a `Grid`.
3. `grid` finds the `header` and makes the `Table`. Parquet and DataFrames have their headers
   already, so `frames` makes their tables directly.

Beside these, `json` reads JSON, `extra_rows` finds totals, and `safe_csv` writes tables.
"""
