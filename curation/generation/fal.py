"""fal's queue. Each of its models names its inputs differently, so the operator gives a template."""

import os
from dataclasses import dataclass
from typing import Any

from curation.generation.generator import Commission, data_url, fill
from curation.generation.hosted import Finished, Hosted, Line
from judging.providers import Fatal, Rejected

ADDRESS = "https://queue.fal.run"
NAMESPACES = ("workflows", "comfy")


def address() -> str:
    return os.environ.get("VIDJURY_FAL_URL", ADDRESS).rstrip("/")


@dataclass(frozen=True, kw_only=True)
class Fal(Hosted):
    endpoints: dict[str, str]  # By task type.
    input: dict[str, Any]

    @property
    def service(self) -> str:
        return f"video fal {self.address}"

    def credentials(self) -> tuple[str, str]:
        key = os.environ.get("FAL_KEY", "").strip()
        if not (key and key.isascii() and key.isprintable()):
            raise Fatal(f"{self.name} needs a key: set FAL_KEY in the environment.")
        return "Key", key

    def identity(self, commission: Commission) -> object:
        return [self.service, self.endpoints[commission.type], self.input]

    def submission(self, commission: Commission) -> tuple[str, dict[str, Any]]:
        values = commission.values()
        values |= {end: data_url(values[end]) for end in ("first_frame", "last_frame")}
        filled = {
            key: fill(each, values) if isinstance(each, str) else each for key, each in self.input.items()
        }
        body = {key: value for key, value in filled.items() if value != ""}
        return f"{self.address}/{self.endpoints[commission.type]}", body

    def job_id(self, receipt: dict[str, Any]) -> str:
        return str(receipt["request_id"])

    async def poll(self, line: Line, commission: Commission, job: str) -> Finished | None:
        # A request is looked up under its app, without the path that it was submitted to.
        parts = self.endpoints[commission.type].split("/")
        request = f"{self.address}/{'/'.join(parts[: 3 if parts[0] in NAMESPACES else 2])}/requests/{job}"
        report = await line.read(f"{request}/status")
        if report["status"] != "COMPLETED":
            return None
        if report.get("error"):
            raise Rejected(f"The job failed: {line.quote(report['error'])}")
        response = await line.ask("GET", request)
        if response.status_code in (400, 422):  # Input is checked, and content refused, only when a job runs.
            raise Rejected(f"The job failed ({line.said(response)}).")
        result = line.document(response)
        return Finished(str((result.get("video") or result["videos"][0])["url"]), with_key=False)
