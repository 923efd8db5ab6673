# cfn_resource_provider: ResourceProvider
# cfn_resource_provider.resource_provider: ResourceProvider
"""cfn-resource-provider: a base class that calls create, update or delete, and then answers."""

from typing import Any

import requests

from evaluator import is_known, loosened


def of_request(key: str) -> property:
    return property(lambda self: self.request[key])


def of_response(key: str) -> property:
    return property(lambda self: self.response.get(key), lambda self, value: self.response.update({key: value}))


class ResourceProvider:
    request_type, resource_type, response_url = of_request("RequestType"), of_request("ResourceType"), of_request("ResponseURL")
    stack_id, request_id, logical_resource_id = of_request("StackId"), of_request("RequestId"), of_request("LogicalResourceId")
    properties = of_request("ResourceProperties")
    old_properties = property(lambda self: self.request.get("OldResourceProperties", {}))
    physical_resource_id, status = of_response("PhysicalResourceId"), of_response("Status")
    reason, no_echo = of_response("Reason"), of_response("NoEcho")
    custom_cfn_resource_name = property(lambda self: "Custom::" + type(self).__name__.replace("Provider", ""))

    def __init__(self) -> None:
        self.request: Any = None
        self.response: Any = None
        self.request_schema: Any = {}

    def set_request(self, request: Any, context: Any) -> None:
        self.request, self.context, self.asynchronous = request, context, False
        echoed = {key: request[key] for key in ("StackId", "RequestId", "LogicalResourceId", "PhysicalResourceId") if key in request}
        self.response = {"Status": "SUCCESS", "Reason": "", "Data": {}, **echoed}

    def get(self, name: str, default: Any = None) -> Any:
        return self.properties.get(name, default)

    def get_old(self, name: str, default: Any = None) -> Any:
        return self.old_properties.get(name, default)

    def set_attribute(self, name: str, value: Any) -> None:
        self.response["Data"][name] = value

    def get_attribute(self, name: str) -> Any:
        return self.response["Data"].get(name)

    def success(self, reason: str | None = None) -> None:
        self.response["Status"] = "SUCCESS"

    def fail(self, reason: str) -> None:
        self.response.update(Status="FAILED", Reason=reason)
        # The library adds this id last. Adding it with the status keeps the two together through merges.
        if self.request_type == "Create":
            self.physical_resource_id = self.physical_resource_id or "could-not-create"

    def create(self) -> None:
        self.fail("the class has no create")

    def update(self) -> None:
        self.fail("the class has no update")

    def delete(self) -> None:
        pass

    def convert_property_types(self) -> None:
        pass

    def heuristic_convert_property_types(self, properties: Any) -> Any:
        if is_known(properties) and isinstance(properties, dict):
            properties.update({key: value for key, value in loosened(properties).items() if is_known(key)})
            return properties
        return loosened(properties)

    def is_supported_resource_type(self) -> Any:
        return not is_known(self.resource_type) or self.resource_type == self.custom_cfn_resource_name

    def is_supported_request(self) -> bool:
        if self.is_supported_resource_type():
            return True
        self.fail("the class is for another type of resource")
        return False

    def is_valid_request(self) -> bool:
        """Fills in the defaults of the schema, and takes the properties to meet it."""
        self.convert_property_types()
        if not is_known(self.request_schema):
            self.request["ResourceProperties"] = loosened(self.properties)
            return True
        for name, rules in self.request_schema.get("properties", {}).items():
            if "default" in rules:
                self.properties.setdefault(name, rules["default"])
        return True

    def is_valid_cfn_request(self) -> bool:
        return True

    def execute(self) -> None:
        try:
            if self.is_supported_request() and self.is_valid_cfn_request() and self.is_valid_request():
                getattr(self, self.request_type.lower())()
            elif self.request_type == "Delete":
                self.success()
        except Exception as error:
            self.fail(str(error)[:200])

    def send_response(self) -> None:
        requests.put(self.response_url, json=self.response)

    def handle(self, request: Any, context: Any) -> Any:
        self.set_request(request, context)
        self.execute()
        if not self.asynchronous:
            self.send_response()
        return self.response
