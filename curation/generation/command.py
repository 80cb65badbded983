"""A program on this machine, for a local checkpoint. It is run with a list of arguments, and no shell."""

import asyncio
import os
import re
import signal
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from django.conf import settings

from catalog.storage import local_path
from curation.generation.generator import Commission, Generator, fill
from judging.ledger.work import Ticket
from judging.providers import Fatal, Rejected
from judging.providers.endpoint import SERVICES

PROMPT_ARGUMENT = re.compile(r"([\w.+-]+=)?\{prompt\}")
KEYS = {"FAL_KEY", *(variable for service in SERVICES.values() for variable in service.key_variables)}
LOG_TAIL = 600


@dataclass(frozen=True, kw_only=True)
class Command(Generator):
    command: list[str]
    timeout: float
    is_paid: ClassVar[bool] = False

    @property
    def service(self) -> str:
        return "video commands"  # They share this machine's GPU.

    def identity(self, commission: Commission) -> object:
        return [self.name, self.command]  # Two checkpoints may have stood behind one command.

    def arguments(self, commission: Commission, target: Path) -> list[str]:
        values = commission.values() | {"output": str(target)}
        values |= {end: str(local_path(values[end])) for end in ("first_frame", "last_frame") if values[end]}
        # With a space before it, no parser takes a prompt for an option or for a file of options.
        alone = " " * commission.prompt.startswith(("-", "@", "+")) + commission.prompt
        return [alone if each == "{prompt}" else str(fill(each, values)) for each in self.command]

    async def make(self, commission: Commission, ticket: Ticket, target: Path) -> float | None:
        environment = {k: v for k, v in os.environ.items() if k not in KEYS and not k.startswith("VIDJURY_")}
        arguments = await asyncio.to_thread(self.arguments, commission, target)
        with target.with_name("log").open("w+b") as log:
            try:
                process = await asyncio.create_subprocess_exec(
                    *arguments,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    env=environment,
                    cwd=settings.HOME,
                    start_new_session=True,
                )
            except (FileNotFoundError, PermissionError) as error:
                raise Fatal(f"The command of {self.name} cannot be started: {error}.") from None
            try:
                status = await asyncio.wait_for(process.wait(), self.timeout)
            except TimeoutError:
                raise Rejected(f"The command took more than {self.timeout:g} s, and was ended.") from None
            finally:
                if process.returncode is None:
                    with suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)
                    await process.wait()
            log.seek(max(0, log.seek(0, os.SEEK_END) - LOG_TAIL))
            said = " ".join(log.read().decode(errors="replace").replace("\0", "").split())
        if status or not target.exists():
            raise Rejected(
                f"The command {f'ended with status {status}' if status else 'wrote no clip'}. {said}"
            )
        return 0
