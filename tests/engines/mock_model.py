"""A model server on loopback that speaks just enough of three vendors' protocols.

It keeps every request. It answers the first one that offers tools by reading a file,
and all others with one line.
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ANSWER = "The mock model has answered."


def anthropic_events(read: Path | None) -> list[Json]:
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "mock"}
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": ANSWER}
    if read:
        block = {"type": "tool_use", "id": "toolu_1", "name": "Read", "input": {}}
        arguments = json.dumps({"file_path": str(read)})
        delta = {"type": "input_json_delta", "partial_json": arguments}
        message["id"] = "msg_0"
    stop = {"stop_reason": "tool_use" if read else "end_turn"}
    return [
        {
            "type": "message_start",
            "message": {**message, "content": [], "usage": usage},
        },
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def openai_events(read: Path | None) -> list[Json]:
    content = [{"type": "output_text", "text": ANSWER}]
    item: Json = {"type": "message", "role": "assistant", "content": content}
    if read:
        item = {
            "type": "function_call",
            "call_id": "call_1",
            "name": "exec_command",
            "arguments": json.dumps({"cmd": f"cat {read}", "login": False}),
        }
    return [
        {"type": "response.created", "response": {"id": "resp_1"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "resp_1"}},
    ]


def google_events(read: Path | None) -> list[Json]:
    part: Json = {"text": ANSWER}
    if read:
        part = {"functionCall": {"name": "read_file", "args": {"file_path": str(read)}}}
    content = {"role": "model", "parts": [part]}
    return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


PROTOCOLS = {
    "/v1/messages": anthropic_events,
    "/v1/responses": openai_events,
    ":streamGenerateContent": google_events,
}


class MockModel(ThreadingHTTPServer):
    def __init__(self, file_to_read: Path) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.file_to_read = file_to_read
        # Only the agent's own requests offer tools; an engine's side questions don't.
        self.agent_requests: list[str] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    server: MockModel

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        protocol = next((own for end, own in PROTOCOLS.items() if path.endswith(end)), None)
        if protocol is None:
            self.send_error(404)
            return
        is_first = False
        if request.get("tools"):
            is_first = not self.server.agent_requests
            self.server.agent_requests.append(json.dumps(request))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in protocol(self.server.file_to_read if is_first else None):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, format: str, *args: object) -> None:
        """Stays quiet: the requests are kept instead."""
