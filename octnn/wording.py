"""Words for messages, for code that must start without NumPy."""


def count(amount: int, noun: str) -> str:
    return f"{amount} {noun}{'s' * (amount != 1)}"
