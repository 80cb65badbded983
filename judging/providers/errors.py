"""Why a call gave no reply. Nothing in this package retries: the class tells the caller what to do."""

from accounts.errors import UserError
from judging.providers.messages import Reply


class ProviderError(UserError):
    """`billed` is true when the service may have done the work, as after a time-out.

    `reply` is a paid reply that cannot be used, to be stored with its cost. No field holds a key.
    """

    def __init__(
        self,
        message: str,
        *,
        raw: str = "",
        billed: bool = False,
        retry_after: float | None = None,
        reply: Reply | None = None,
    ) -> None:
        super().__init__(message)
        self.raw = raw
        self.billed = billed or reply is not None
        self.retry_after = retry_after
        self.reply = reply


class Retryable(ProviderError):
    """A time-out, a lost connection, a server fault or a garbled body: the same call may work later."""


class RateLimited(Retryable):
    """Too many calls, or an overloaded service: wait `retry_after` seconds if given, and send fewer."""


class Rejected(ProviderError):
    """This request is too large or invalid. Others may work."""


class Fatal(ProviderError):
    """No call to this endpoint can work: a bad key, an empty account, an unknown model."""


class NoProbabilities(Fatal):
    """Token probabilities were asked for, and this endpoint does not give them."""
