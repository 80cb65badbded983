"""`baseline:pixels`, a judge that needs no key: the score that a model has to beat."""
