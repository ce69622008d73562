"""Hosts that have asked to be left alone. Redis may be lost, and a private one ends with its command."""

import time
from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, bindparam, delete, select

from veracity.corpus.database import put_rows
from veracity.corpus.schema.crawls import pauses
from veracity.corpus.urls import url_id

_OF_HOSTS = select(pauses).where(pauses.c.host_id.in_(bindparam("ids", expanding=True)))


def record(connection: Connection, until: Mapping[str, float]) -> None:
    connection.execute(delete(pauses).where(pauses.c.until < time.time()))
    put_rows(connection, pauses, [{"host_id": url_id(host), "until": at} for host, at in until.items()])


def of_hosts(connection: Connection, hosts: Iterable[str]) -> dict[str, float]:
    by_id = {url_id(host): host for host in hosts}
    return {by_id[row.host_id]: row.until for row in connection.execute(_OF_HOSTS, {"ids": list(by_id)})}
