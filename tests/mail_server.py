"""A mail server on loopback."""

from contextlib import contextmanager
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from tests.programs import free_port


class Inbox:
    def __init__(self):
        self.messages, self.answer = [], "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.answer.startswith("250"):
            self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return self.answer


@contextmanager
def receiving(**options):
    inbox = Inbox()
    inbox.port = free_port()
    server = Controller(inbox, "127.0.0.1", inbox.port, server_hostname="localhost", **options)
    server.start()
    try:
        yield inbox
    finally:
        server.stop()
