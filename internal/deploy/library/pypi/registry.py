# cfn_custom_resource: lambda_handler create update delete ResourceError
# cfn_custom_resource.decorator: lambda_handler create update delete ResourceError
"""cfn-custom-resource: decorators register a function for each type of request, and one handler calls it and answers."""

from typing import Any

import requests

from evaluator import Function, is_known, unknown

registered: dict[str, dict[str, tuple[Function, bool]]] = {}


class ResourceError(Exception):
    pass


def registering(request_type: str) -> Function:
    def with_options(rtype: str = "default", no_echo: bool = False) -> Function:
        def register(function: Function) -> Function:
            registered.setdefault(rtype, {})[request_type] = (function, no_echo)
            return function

        return register

    return with_options


create, update, delete = registering("Create"), registering("Update"), registering("Delete")


def lambda_handler(event: Any, context: Any) -> None:
    answer = {key: event[key] for key in ("StackId", "RequestId", "LogicalResourceId")}
    fallback = event.get("PhysicalResourceId", "id-" + unknown(event["StackId"], event["LogicalResourceId"]))
    try:
        kind = event["ResourceType"] if event["ResourceType"] in registered else "default"
        function, answer["NoEcho"] = registered[kind][event["RequestType"]]
        result = function(event, context)
        new_id, data = (None, None) if event["RequestType"] == "Delete" else result
    except Exception:
        requests.put(event["ResponseURL"], json={**answer, "Status": "FAILED", "PhysicalResourceId": fallback})
        return
    answer["Data"] = {} if is_known(data) and data is None else data
    requests.put(event["ResponseURL"], json={**answer, "Status": "SUCCESS", "PhysicalResourceId": fallback if new_id is None else new_id})
