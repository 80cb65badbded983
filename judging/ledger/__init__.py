"""Every paid call goes through here, and is made once. docs/ledger.md shows how to use it."""
