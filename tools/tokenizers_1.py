"""Loads `tokenizers` 1, the oracle for format 2.0 of tokenizer.json, beside the installed 0.23."""

import importlib.util
import os
from functools import cache
from pathlib import Path
from typing import Any

BUILD = Path(os.environ.get("OTRO_BUILD", Path(__file__).resolve().parent.parent / "build"))


@cache
def load() -> Any:
    """./test installs it."""
    path = BUILD / "tokenizers-1/tokenizers/tokenizers.abi3.so"
    spec = importlib.util.spec_from_file_location("tokenizers_1.tokenizers", path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.set_max_threads(1)
    return module
