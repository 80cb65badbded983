"""Adds to the OpenAPI document the refusals that any operation can answer with."""

from typing import Any

REFUSALS = {
    "400": "The request cannot be carried out. `detail`, or each faulty field, says why.",
    "401": "The token is missing, unknown or revoked.",
    "403": "The token's role does not allow this.",
    "404": "There is no such thing, or it is not yours to see.",
    "409": "The request conflicts with what is stored.",
    "413": "The request is too large.",
    "415": "The body is not of a type that this operation takes.",
    "507": "The server's disk is full.",
}


def add_refusals(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    body = {"application/json": {"schema": {"type": "object", "properties": {"detail": {"type": "string"}}}}}
    result["components"]["responses"] = {
        f"Refusal{status}": {"description": text, "content": body} for status, text in REFUSALS.items()
    }
    for operations in result["paths"].values():
        for operation in operations.values():
            for status in REFUSALS:
                operation["responses"].setdefault(status, {"$ref": f"#/components/responses/Refusal{status}"})
    return result
