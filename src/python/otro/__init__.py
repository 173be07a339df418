"""Turns prompts into tokens without showing them to the host of a confidential VM."""

from otro._core import (
    DecodeStream,
    Encoding,
    Error,
    InputError,
    Sessions,
    Tokenizer,
    __version__,
)
from otro.adapter import AutoTokenizer

__all__ = [
    "AutoTokenizer",
    "DecodeStream",
    "Encoding",
    "Error",
    "InputError",
    "Sessions",
    "Tokenizer",
    "__version__",
]
