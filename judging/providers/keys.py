"""Which key goes to which address. Only the environment decides, never a judge's stored settings."""

import os
import re

from judging.providers.endpoint import SERVICES, Endpoint, tidy_address
from judging.providers.errors import Fatal

BINDING = re.compile(r"(VIDJURY_ENDPOINT_\w+)_URL")


def key_for(endpoint: Endpoint) -> str:
    """The key that the operator bound to this address, or "" for a server of the user's own."""
    service = SERVICES[endpoint.provider]
    for variable, address in sorted(os.environ.items()):
        if (binding := BINDING.fullmatch(variable)) and _is_at(endpoint, address):
            return _read(f"{binding[1]}_KEY")
    # A proxy named in the service's own variable is where its key belongs.
    home = os.environ.get(service.address_variable) or service.address
    key = next(filter(None, map(_read, service.key_variables)), "") if _is_at(endpoint, home) else ""
    if key or endpoint.address != service.address:
        return key
    if _is_at(endpoint, home):
        raise Fatal(f"{endpoint} needs a key: set {service.key_variables[0]} in the environment.")
    raise Fatal(
        f"{service.key_variables[0]} is sent only to the address in {service.address_variable}. "
        f"Give {endpoint} that base URL, or unset {service.address_variable}."
    )


def key_hint(endpoint: Endpoint) -> str:
    if endpoint.base_url:
        return "To send a key there, set VIDJURY_ENDPOINT_<NAME>_URL and VIDJURY_ENDPOINT_<NAME>_KEY."
    return f"Check {SERVICES[endpoint.provider].key_variables[0]}."


def without_key(text: str, key: str) -> str:
    # Servers that need no key get fillers such as "x", which are no secret and occur in answers.
    return text.replace(key, "[key]") if len(key) >= 8 else text


def _is_at(endpoint: Endpoint, address: str) -> bool:
    return tidy_address(address, endpoint.provider) == endpoint.address


def _read(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise Fatal(f"{variable} holds a character that no key has. Copy the key again.")
    return key
