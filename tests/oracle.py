"""Compares otro with Hugging Face's `tokenizers`."""

import tokenizers_1
from driver import (
    DECODE,
    ENCODE,
    IN_SESSION,
    NO_SPECIAL,
    SKIP_SPECIAL,
    SPLIT_SPECIAL,
    ids_of,
    request,
)


def in_format_2(text):
    return tokenizers_1.load().Tokenizer.from_str(text).to_str()


class Release1:
    """The oracle for format 2.0, behind the calls of release 0.23."""

    def __init__(self, text):
        self.compiled = tokenizers_1.load().Tokenizer.from_str(text).compile()
        self.get_vocab_size = self.compiled.get_vocab_size
        self.get_added_tokens_decoder = self.compiled.get_added_tokens_decoder

    def encode_batch_fast(self, texts, **options):
        split = self.encode_special_tokens
        return self.compiled.encode_batch(texts, encode_special_tokens=split, **options)

    def decode_batch(self, id_lists, **options):
        return [self.compiled.decode(ids, **options) for ids in id_lists]


class Cases:
    """Requests, each with the answer that the oracle gives."""

    def __init__(self, oracle):
        self.oracle = oracle
        self.requests, self.expected, self.inputs = [], [], []

    def add(self, operation, payload, flags, expected):
        for engine in (0, IN_SESSION):
            self.requests.append(request(operation, payload, flags | engine))
            self.expected.append(expected)
            self.inputs.append((flags | engine, payload))

    def encode(self, texts, flags=0):
        self.oracle.encode_special_tokens = bool(flags & SPLIT_SPECIAL)
        encodings = self.oracle.encode_batch_fast(texts, add_special_tokens=not flags & NO_SPECIAL)
        self.oracle.encode_special_tokens = False  # Tests share the oracle.
        id_lists = [encoding.ids for encoding in encodings]
        for text, ids in zip(texts, id_lists, strict=True):
            self.add(ENCODE, text, flags, ids)
        return id_lists

    def decode(self, id_lists, flags=0):
        texts = self.oracle.decode_batch(id_lists, skip_special_tokens=bool(flags & SKIP_SPECIAL))
        for ids, text in zip(id_lists, texts, strict=True):
            self.add(DECODE, ids, flags, text.encode())

    def check(self, answers, context=""):
        assert self.requests
        for answer, expected, (flags, given) in zip(
            answers, self.expected, self.inputs, strict=True
        ):
            actual = ids_of(answer) if isinstance(expected, list) else answer
            if actual != expected:
                pairs = enumerate(zip(actual, expected, strict=False))
                at = next((i for i, (a, b) in pairs if a != b), min(len(actual), len(expected)))
                window = slice(max(at - 3, 0), at + 80)
                raise AssertionError(
                    f"flags {flags}, input {given[:200]!r}: from {window.start}, otro gives "
                    f"{actual[window]!r} and the oracle {expected[window]!r}\n{context}"
                )
