"""Reading the text of one cell as a name, a number or a date.

A name's *key* is what all its spellings share. A *reading* is one possible meaning of a text:
`1,234` has two, and so has `3/4/2024`. The functions here give every reading, and the caller
chooses among them by the rest of the column.
"""
