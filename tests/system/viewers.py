"""Visits the daemon with Python's websockets, and prints what it saw. For viewers.test.js."""

import asyncio
import json
import sys

import websockets


async def visit(url):
    async with websockets.connect(url) as socket:
        seen = {"first": json.loads(await socket.recv())["type"]}
        await (await socket.ping(b"anyone there?"))
        await socket.send(['{"type": ', '"ping", ', '"t": 7}'])
        while (message := json.loads(await socket.recv()))["type"] != "pong":
            pass
        seen["pong"] = message["t"]
    seen["closed"] = socket.close_code

    async with websockets.connect(url, subprotocols=["meadow.v1"], max_queue=None) as socket:
        await socket.send(b"\xff")
        await socket.wait_closed()
    seen["refused"] = [socket.close_code, socket.close_reason.split(":")[0]]
    return seen


print(json.dumps(asyncio.run(visit(sys.argv[1]))))
