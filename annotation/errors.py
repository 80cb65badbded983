from accounts.errors import UserError


class Conflict(UserError):
    """A vote that cannot be stored, now or later."""

    status = 409


class Closed(Conflict):
    """A step for the assignment at `position` that reached a closed study."""

    def __init__(self, position: int) -> None:
        super().__init__("The study has been closed, so this was not stored.")
        self.position = position


class Revoked(UserError):
    status = 401

    def __init__(self) -> None:
        super().__init__("This link has been revoked. Ask the researcher for a new one.")


class TooSoon(UserError):
    """A vote that came before the minimum watch time. It may be sent again after `wait` seconds."""

    status = 400

    def __init__(self, min_watch: float, wait: float) -> None:
        super().__init__(f"Watch both clips for at least {min_watch:g} s before you vote.")
        self.wait = wait
