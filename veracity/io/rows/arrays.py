"""Arrow's columns as text or as Python's values, whose times are coarser and span fewer years."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from veracity.io.rows.records import cell_text

if TYPE_CHECKING:
    import pyarrow as pa


def text_array(column: Any) -> "pa.ChunkedArray":
    """`column` is a list, an Arrow array or a data frame's column."""
    import pyarrow as pa

    if not isinstance(column, list):
        try:
            array = pa.chunked_array([column] if isinstance(column, pa.Array) else column)
        except (pa.ArrowException, TypeError):  # a data frame's column of mixed types
            return text_array(list(column))
        if not (pa.types.is_nested(array.type) or pa.types.is_temporal(array.type) or pa.types.is_floating(array.type)):
            return array.cast(pa.string()).fill_null("")
        column = python_values(array)
    return pa.chunked_array([list(map(cell_text, column))], pa.string())


def python_values(array: Any) -> list[Any]:
    """A timestamp that Python cannot hold is ISO 8601 text. Any other time is cut to microseconds."""
    import pyarrow as pa

    coarse, is_timestamp = _in_microseconds(array.type), pa.types.is_timestamp(array.type)
    with suppress(pa.ArrowInvalid, OverflowError, ValueError, KeyError):
        return list((array if coarse == array.type else array.cast(coarse, safe=is_timestamp)).to_pylist())
    if len(array) > 1:
        return [value for row in range(len(array)) for value in python_values(array[row : row + 1])]
    if is_timestamp:
        text = array.cast(pa.timestamp(array.type.unit)).cast(pa.string())[0].as_py()
        return [text and text.replace(" ", "T") + "Z" * bool(array.type.tz)]
    return [str(array.to_string(skip_new_lines=True)[1:-1]) if pa.types.is_temporal(array.type) else array[0].as_py()]


def _in_microseconds(kind: Any) -> Any:
    import pyarrow as pa

    if getattr(kind, "unit", None) == "ns":
        if pa.types.is_timestamp(kind):
            return pa.timestamp("us", kind.tz)
        return pa.duration("us") if pa.types.is_duration(kind) else pa.time64("us")
    if pa.types.is_dictionary(kind):
        return pa.dictionary(kind.index_type, _in_microseconds(kind.value_type), kind.ordered)
    fields = [kind.field(place) for place in range(kind.num_fields)]
    coarse = [field.with_type(_in_microseconds(field.type)) for field in fields]
    if coarse == fields:
        return kind
    if pa.types.is_map(kind):
        return pa.map_(*coarse[0].type)
    return pa.struct(coarse) if pa.types.is_struct(kind) else pa.large_list(coarse[0])
