"""The box calculates: a query read against the inputs that each calculator declares."""
