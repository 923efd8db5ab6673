"""Starts Python's runtime client, with every connection turned to the stand-ins and sleeps cut short."""

import os
import socket
import sys
import time

from awslambdaric.__main__ import main

LOOPBACK = "127.0.0.1"
PLAIN_PORT = int(os.environ["STAND_IN_PORT"])
TLS_PORT = int(os.environ["STAND_IN_TLS_PORT"])
RUNTIME_PORT = int(os.environ["AWS_LAMBDA_RUNTIME_API"].rpartition(":")[2])

Address = tuple[str, int]

real_connect = socket.socket.connect
real_sleep = time.sleep


def getaddrinfo(host: str, port: int | str | None, *args: int, **options: int) -> list[tuple[int, int, int, str, Address]]:
    return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", (LOOPBACK, int(port or 0)))]


def connect(self: socket.socket, address: Address) -> None:
    ports = {443: TLS_PORT, RUNTIME_PORT: RUNTIME_PORT}
    real_connect(self, (LOOPBACK, ports.get(address[1], PLAIN_PORT)))


def sleep(seconds: float) -> None:
    real_sleep(seconds / 1000)


socket.getaddrinfo = getaddrinfo  # type: ignore[assignment]
socket.socket.connect = connect  # type: ignore[assignment, method-assign]
time.sleep = sleep  # type: ignore[assignment]
main(sys.argv)
