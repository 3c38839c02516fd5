"""Stands in for the Java classes that Byzer's Python aggregates import."""

from __future__ import annotations

import sys
from types import ModuleType, SimpleNamespace
from typing import Any

ATOMS = {
    "BooleanType": "boolean",
    "ByteType": "tinyint",
    "ShortType": "smallint",
    "IntegerType": "int",
    "LongType": "bigint",
    "FloatType": "float",
    "DoubleType": "double",
    "StringType": "string",
    "BinaryType": "binary",
    "DateType": "date",
    "TimestampType": "timestamp",
}


class StructType:
    """Every other type is just its name in SQL."""

    def __init__(self, fields: Any = ()) -> None:
        self.fields: list[tuple[str, Any]] = list(fields)

    def add(self, name: str, data_type: Any, nullable: bool = True) -> StructType:
        return StructType([*self.fields, (name, data_type)])

    def __str__(self) -> str:
        return "struct<" + ", ".join(f"`{name}`: {kind}" for name, kind in self.fields) + ">"


class Cells(list[Any]):
    """A row or a buffer: a list, with the methods of Spark's classes."""

    __slots__ = ()

    def update(self, index: int, value: Any) -> None:
        if index >= len(self):
            self.extend([None] * (index + 1 - len(self)))
        list.__setitem__(self, index, value)

    def isNullAt(self, index: int) -> bool:
        return self[index] is None

    size = length = list.__len__
    get = apply = getAs = getBoolean = getString = getDecimal = list.__getitem__
    getByte = getShort = getInt = getLong = getFloat = getDouble = list.__getitem__
    getDate = getTimestamp = getSeq = getList = getMap = getStruct = list.__getitem__


def _field(name: str, data_type: Any, *_: Any) -> tuple[str, Any]:
    return name, data_type


def install() -> None:
    types = SimpleNamespace(
        **ATOMS,
        createArrayType=lambda element, *_: f"array<{element}>",
        createMapType=lambda key, value, *_: f"map<{key}, {value}>",
        createDecimalType=lambda precision=10, scale=0: f"decimal({precision}, {scale})",
        createStructField=_field,
        createStructType=StructType,
    )
    _provide("org.apache.spark.sql", Row=Cells)
    _provide(
        "org.apache.spark.sql.types",
        **ATOMS,
        DataTypes=types,
        StructType=StructType,
        StructField=_field,
    )
    _provide(
        "org.apache.spark.sql.expressions",
        MutableAggregationBuffer=Cells,
        UserDefinedAggregateFunction=object,
    )
    _provide("java.lang", Long=int, Integer=int, Double=float, String=str, Boolean=bool)


def _provide(package: str, **classes: Any) -> None:
    module = _package(package)
    vars(module).update(classes)
    # Jython imports a class as it does a module: import java.lang.Long as l
    for name, value in classes.items():
        if isinstance(value, type):
            sys.modules[f"{package}.{name}"] = value  # type: ignore[assignment]


def _package(name: str) -> ModuleType:
    if name not in sys.modules:
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = []
        parent, _, child = name.rpartition(".")
        if parent:
            setattr(_package(parent), child, sys.modules[name])
    return sys.modules[name]
