"""Writes the Parquet files beside it, which DuckDB cannot write. It needs pyarrow."""

import struct
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

HERE = Path(__file__).parent
NAN = float("nan")
NANOS = pa.timestamp("ns")
MICROS = pa.timestamp("us")
JUNE = 1717295400_000000001  # 2024-06-02 02:30:00.000000001 UTC


def write(name, columns, **options):
    pq.write_table(pa.table(columns), HERE / name, store_schema=False, compression="none", use_dictionary=False, **options)


def int96(name, columns):
    write(name, columns, use_deprecated_int96_timestamps=True)


def with_first_day(name, julian_day, nanos):
    """A file whose first value is one that pyarrow has no type for."""
    int96(name, {"t": pa.array([JUNE, 0], NANOS)})
    june = struct.pack("<qi", 9000_000000001, 2460464)
    (HERE / name).write_bytes((HERE / name).read_bytes().replace(june, struct.pack("<qi", nanos, julian_day)))


write(
    "nan.parquet",
    {"x": [1.0, NAN, 2.0], "same": pa.array([1, NAN, 1], pa.float32()), "s": [{"a": 1.0}, {"a": NAN}, {"a": 1.0}]},
    write_page_index=True,
)
int96("int96-micros.parquet", {"t": pa.array([datetime(2024, 11, 3, 1, 30), datetime(9999, 12, 31, 12), None], MICROS)})
int96(
    "int96-nanos.parquet",
    {
        "t": pa.array([JUNE, -1, None], NANOS),
        "far": pa.array([datetime(9999, 12, 31, 12, 0, 0, 999999), datetime(1600, 1, 1), None], MICROS),
    },
)
int96(
    "int96-nested.parquet",
    {
        "l": pa.array([[[JUNE, None]], None], pa.list_(pa.list_(NANOS))),
        "s": pa.array(
            [{'a, "b" (': Decimal("1.5"), "time": 1000}, None],
            pa.struct([('a, "b" (', pa.decimal128(5, 1)), ("time", NANOS)]),
        ),
        "m": pa.array([[("k", JUNE)], None], pa.map_(pa.string(), NANOS)),
    },
)
with_first_day("int96-both.parquet", 5373484, 86399_999999999)  # 9999-12-31 23:59:59.999999999
# Spark's count of microseconds since Julian day 0 overflows for 290000-12-30 23:00, and so is negative.
WRAPPED = 9089380393200000000 + 2440588 * 86400_000000 - 2**64
with_first_day("int96-wrapped.parquet", -(-WRAPPED // 86400_000000), -(-WRAPPED % 86400_000000) * 1000)
write("wide-decimal.parquet", {"d": pa.array([Decimal("1.25")], pa.decimal256(50, 2))})
write("wide-decimal-list.parquet", {"d": pa.array([[Decimal("1.25")]], pa.list_(pa.decimal256(50, 2)))})
write(
    "byte-stream-split.parquet",
    {"id": [1], "d": pa.array([Decimal("1.25")], pa.decimal128(20, 2))},
    column_encoding={"d": "BYTE_STREAM_SPLIT"},
)
