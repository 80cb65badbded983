"""LMM calls: providers, prompts, the call ledger and runs."""
