class UserError(ValueError):
    """A request that cannot be carried out. Pages, the API and commands show its message as it is."""

    status = 400
