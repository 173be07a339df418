"""What AutoTokenizer returns."""

from collections import UserDict
from collections.abc import Sequence
from typing import Any

from otro._core import Encoding


class BatchEncoding(UserDict[str, Any]):
    def __getattr__(self, name: str) -> Any:
        if name == "data" or name not in self:
            raise AttributeError(name)
        return self[name]

    def to(self, *arguments: Any, **options: Any) -> "BatchEncoding":
        self.data = {name: tensor.to(*arguments, **options) for name, tensor in self.items()}
        return self


def collect(
    encodings: Sequence[Encoding], is_batch: bool, return_tensors: str | None, with_mask: bool
) -> BatchEncoding:
    if return_tensors not in (None, "np", "pt"):
        raise ValueError("return_tensors must be 'np' or 'pt'")
    sources = ("array", "attention_array") if return_tensors else ("ids", "attention_mask")
    batch = BatchEncoding()
    for name, source in zip(
        ["input_ids", "attention_mask"][: 1 + with_mask], sources, strict=False
    ):
        rows = [getattr(encoding, source) for encoding in encodings]
        if return_tensors:
            batch[name] = stack(rows, return_tensors)
        else:
            batch[name] = rows if is_batch else rows[0]
    return batch


def stack(rows: list[Any], kind: str) -> Any:
    import numpy

    if len({len(row) for row in rows}) > 1:
        raise ValueError("texts of different lengths make a tensor only with padding=True")
    matrix = numpy.array(rows, dtype=numpy.int64)
    if kind == "np":
        return matrix
    import torch

    return torch.from_numpy(matrix)


def as_ids(given: Any) -> Any:
    """A tensor becomes an array, whose ids never become Python's shared small numbers."""
    given = given.numpy(force=True) if hasattr(given, "detach") else given
    if getattr(given, "ndim", None) == 0:
        return given.reshape(1)
    return [given] if isinstance(given, int) else given


def is_nested(ids: Any) -> bool:
    return len(ids) > 0 and (isinstance(ids[0], list | tuple) or getattr(ids[0], "ndim", 0) > 0)
