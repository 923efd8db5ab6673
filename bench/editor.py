"""As much of an editor as it takes to time `crlint lsp`."""
import json
import subprocess
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Self


class Editor:
    def __init__(self, crlint: str, folder: Path) -> None:
        self.folder = folder.resolve()
        self.server = subprocess.Popen([crlint, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def __enter__(self) -> Self:
        self.send("initialize", {"rootUri": self.folder.as_uri(), "capabilities": {}}, id=1)
        self.send("initialized", {})
        return self

    def __exit__(self, *_: object) -> None:
        self.server.communicate()

    def time_an_edit(self, name: str, rest: float) -> float:
        """Returns the seconds from a new first line, which moves every finding, to the diagnostics for it."""
        uri, text = (self.folder / name).as_uri(), (self.folder / name).read_text(errors="replace")
        self.send("textDocument/didOpen", {"textDocument": {"uri": uri, "languageId": "yaml", "version": 1, "text": text}})
        self.await_diagnostics(version=1)
        time.sleep(rest)
        start = time.perf_counter()
        self.send("textDocument/didChange", {"textDocument": {"uri": uri, "version": 2}, "contentChanges": [{"text": "# edited\n" + text}]})
        self.await_diagnostics(version=2)
        seconds = time.perf_counter() - start
        self.send("textDocument/didClose", {"textDocument": {"uri": uri}})
        time.sleep(rest)
        return seconds

    def send(self, method: str, params: Mapping[str, object], **more: int) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.server.stdin.flush()

    def await_diagnostics(self, version: int) -> None:
        """Only the one open document has a version."""
        assert self.server.stdout
        while True:
            length = int(self.server.stdout.readline().removeprefix(b"Content-Length:"))
            self.server.stdout.readline()
            if json.loads(self.server.stdout.read(length)).get("params", {}).get("version") == version:
                return
