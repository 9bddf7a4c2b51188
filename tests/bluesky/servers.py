"""Bluesky's own servers, and the means to fill them."""

import json
import subprocess

import httpx

# The most that `applyWrites` takes.
WRITES_AT_ONCE = 200


class Servers:
    def __init__(self, script):
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(["node", script], stdin=pipe, stdout=pipe, text=True)
        started = json.loads(self._process.stdout.readline())
        self.options = [f"--{name}={started[name]}" for name in ("service", "directory")]
        self.pds = httpx.Client(
            base_url=f"{started['pds']}/xrpc",
            headers={"x-ratelimit-bypass": started["seedingKey"]},
            timeout=300,
            trust_env=False,
        )
        self.dids = {}
        self._tokens = {}

    def call(self, name, method, **body):
        headers = {"authorization": f"Bearer {self._tokens[name]}"} if name else {}
        reply = self.pds.post(f"com.atproto.{method}", json=body, headers=headers)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def add(self, name):
        # The PDS reserves many plain words as handles.
        details = {"handle": f"a-{name}.test", "email": f"{name}@test.com", "password": name * 4}
        account = self.call(None, "server.createAccount", **details)
        self.dids[name], self._tokens[name] = account["did"], account["accessJwt"]

    def write(self, name, records):
        """Add the records to the account's repository, and return their addresses."""
        writes = [
            {"$type": "com.atproto.repo.applyWrites#create", "collection": r["$type"], "value": r}
            | ({"rkey": "self"} if r["$type"].endswith("profile") else {})
            for r in records
        ]
        uris = []
        for start in range(0, len(writes), WRITES_AT_ONCE):
            batch = writes[start : start + WRITES_AT_ONCE]
            done = self.call(name, "repo.applyWrites", repo=self.dids[name], writes=batch)
            uris += [result["uri"] for result in done["results"]]
        return uris

    def delete(self, name, uri):
        _, _, did, collection, key = uri.split("/")
        self.call(name, "repo.deleteRecord", repo=did, collection=collection, rkey=key)

    def wait_for_index(self):
        print(file=self._process.stdin, flush=True)
        assert self._process.stdout.readline() == "indexed\n"

    def stop(self):
        self._process.communicate()
