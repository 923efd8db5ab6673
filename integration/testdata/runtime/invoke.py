"""Runs one request through a Python handler, with stand-ins for Lambda and the AWS SDK.

Usage: invoke.py DIRECTORY EVENT FAILING_CALL. Each AWS call is printed as "call NAME".
"""
import http.client
import importlib
import json
import os
import sys
import time
import types
import urllib.parse
import urllib.request

directory, event, failing = sys.argv[1], json.loads(sys.argv[2]), sys.argv[3]


class ClientError(Exception):
    response = {"Error": {"Code": "AccessDenied"}}


class Anything(str):
    """An API result that has every key, and one item."""

    def __getitem__(self, key):
        return Anything("value")

    def __iter__(self):
        return iter([Anything("value")])

    def get(self, key, default=None):
        return Anything("value")


class Client:
    def __init__(self, path):
        self._path = path

    def __getattr__(self, name):
        return Client(self._path if name in ("all", "filter") else f"{self._path}.{name}")

    def __call__(self, *args, **options):
        owner, _, name = self._path.rpartition(".")
        if name[0].isupper() or name == "objects":
            return self
        if name == "get_paginator":
            page = Client(f"{owner}.{args[0]}")
            return types.SimpleNamespace(paginate=lambda **options: (page() for _ in range(1)))
        print("call", self._path, flush=True)
        if self._path == failing:
            raise ClientError(self._path)
        return Anything("value")


class PoolManager:
    def request(self, method, url, body=None, headers=None):
        assert urllib.parse.urlparse(url).hostname == "127.0.0.1", url
        return urllib.request.urlopen(urllib.request.Request(url, body.encode(), method=method))


def send(event, context, responseStatus, responseData, physicalResourceId=None, noEcho=False, reason=None):
    body = {
        "Status": responseStatus,
        "Reason": reason or context.log_stream_name,
        "PhysicalResourceId": physicalResourceId or context.log_stream_name,
        "Data": responseData,
    }
    PoolManager().request("PUT", event["ResponseURL"], json.dumps(body))


def provide(name, **members):
    sys.modules[name] = types.ModuleType(name)
    vars(sys.modules[name]).update(members)


def client(service, **options):
    return Client(service)


provide("boto3", client=client, resource=client, Session=lambda **options: sys.modules["boto3"])
provide("botocore")
provide("botocore.exceptions", ClientError=ClientError)
provide("urllib3", PoolManager=PoolManager)
if not os.path.exists(os.path.join(directory, "cfnresponse.py")):
    provide("cfnresponse", send=send, SUCCESS="SUCCESS", FAILED="FAILED")
http.client.HTTPSConnection = http.client.HTTPConnection
time.sleep = lambda seconds: None

context = types.SimpleNamespace(
    log_stream_name="the-log-stream", aws_request_id="the-invocation", get_remaining_time_in_millis=lambda: 30000
)
sys.path.insert(0, directory)
try:
    importlib.import_module("index").handler(event, context)
except BaseException as error:
    print("ended with", repr(error), flush=True)
os._exit(0)  # Lambda freezes the process, threads and all
