"""JSON files as editors save them."""

import json
import math
import re
from functools import partial
from typing import Any

from manasci._errors import InputError
from manasci._text import quoted
from manasci.records import _limits
from manasci.records._tables.bytes import FilePath, read_bytes
from manasci.records._tables.decode import decode


def read_json(path: FilePath, *, max_bytes: int = _limits.JSON_BYTES) -> Any:
    """Read a JSON file in any usual encoding, plain or packed.

    Args:
        path: The file.
        max_bytes: The limit on its unpacked size.

    Returns:
        Its value. Repeated keys, NaN and infinity raise an InputError.
    """

    def finite(written: str) -> float:
        if not math.isfinite(number := float(written)):
            bare = re.search(rf"[:,\[]\s*{re.escape(written)}\s*[,\]}}]", text)
            line = text.count("\n", 0, bare.start() + bare[0].index(written)) + 1 if bare else 1
            raise InputError(
                f"{path}, line {line}: replace {quoted(written)} with a finite number."
            )
        return number

    text = decode(read_bytes(path, max_bytes), str(path), "save it again as UTF-8", None)
    too_deep = InputError(
        f"{path} is nested more than {_limits.JSON_DEPTH} levels deep, which is the limit. "
        "Check that it is the right file."
    )
    try:
        value = json.loads(
            text,
            object_pairs_hook=partial(_unique_keys, path),
            parse_float=finite,
            parse_constant=finite,
        )
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno}, column {error.colno}: this is not valid JSON "
            f"({error.msg.removesuffix(' at')}). {_likely_fix(text, error.pos)}"
        ) from error
    except RecursionError:
        raise too_deep from None
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{path} holds a number with too many digits. Correct it.") from error
    if _is_too_deep(value):
        raise too_deep
    return value


def _unique_keys(path: FilePath, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Make a JSON object, and refuse a repeated key. The json module would keep the last."""
    found = dict(pairs)
    if len(found) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise InputError(f"{path} gives the key {quoted(key)} twice. Keep one.")
            seen.add(key)
    return found


def _likely_fix(text: str, position: int) -> str:
    here = text[position : position + 1]
    if not here:
        return "The file stops early; check for a missing bracket."
    if here in "'‘’“”":
        return 'Put names in straight double quotes, as in "fire".'
    if here in "]}" and text[:position].rstrip().endswith(","):
        return "Remove the comma after the last item."
    if here == "`":
        return "Remove the lines of backticks."
    if here in "/#":
        return "Remove the comment."
    if here.isdigit() and text[position - 1] == ",":
        return "Write decimals with a point, as in 24.5."
    return "Check the commas, quotes and brackets there."


def _is_too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(_limits.JSON_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if type(child) in (dict, list)
        ]
    return bool(level)
