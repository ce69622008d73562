"""The database's tables, a module per subject. Times are seconds since the epoch, in UTC."""

import pkgutil
from importlib import import_module

from sqlalchemy import BigInteger, Column, Integer, MetaData, Table, Text

metadata = MetaData(
    naming_convention={"ix": "ix_%(table_name)s_%(column_0_N_name)s", "uq": "uq_%(table_name)s_%(column_0_N_name)s"}
)

Id = BigInteger().with_variant(Integer(), "sqlite")
"""64 bits on both databases. SQLite makes a key its row id only if the type is spelt INTEGER."""

counters = Table(
    "counters",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", BigInteger, nullable=False),
)


def all_tables() -> MetaData:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return metadata
