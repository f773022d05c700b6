"""The clients other than Claude Code, by their names for `--client`."""

from hookbook.clients.client import Client
from hookbook.clients.codex import Codex
from hookbook.clients.copilot import Copilot
from hookbook.clients.gemini import Gemini

OTHER_CLIENTS: dict[str, Client] = {client.name: client for client in (Codex(), Gemini(), Copilot())}
