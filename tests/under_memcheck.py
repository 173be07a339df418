"""Prints how many secret branches and addresses Memcheck finds in each call of the package."""

import ctypes
import json
import sys
from array import array

import otro

helper = ctypes.CDLL(sys.argv[1])
tokenizer = otro.Tokenizer.from_file(sys.argv[2])
counts, kept = {}, []


def secret(text, width):
    """A new object, whose characters lie just before its last zero."""
    fresh = text[:1] + text[1:]
    size = len(fresh) * width
    start = id(fresh) + sys.getsizeof(fresh) - width - size
    helper.taint(ctypes.c_void_p(start), ctypes.c_size_t(size))
    return fresh


def check(name, call):
    before = helper.count_errors()
    kept.append(call())
    counts[name] = helper.count_errors() - before
    return kept[-1]


data = secret("a café, 你好".encode(), 1)
texts = [secret(*given) for given in (("a b", 1), ("café", 1), ("a 你好", 2), ("a \U0001f600", 4))]
tokenizer.enable_truncation(8, direction="left")
tokenizer.enable_padding(direction="left", pad_to_multiple_of=16)
encoding = check("encode", lambda: tokenizer.encode(data, untrusted=data))
check("encode_batch", lambda: tokenizer.encode_batch(texts))
check("encode_chat", lambda: tokenizer.encode_chat([{"role": "user", "content": texts[2]}]))
check("render_chat", lambda: tokenizer.render_chat([{"role": "user", "content": data}]))
ids, _ = check("ids", lambda: (encoding.ids, encoding.attention_mask))
check("decode", lambda: (tokenizer.decode(ids), tokenizer.decode_bytes(ids)))
check("decode_batch", lambda: tokenizer.decode_batch([ids, ids[:3], ids[-1:]]))
check("step", lambda: otro.DecodeStream(ids).step(tokenizer, ids[-1]))
out, text = array("i", [0] * 16), bytearray(64)
check("into", lambda: (tokenizer.encode_into(data, 7, out), tokenizer.decode_into(out, text)))
if "numpy" in sys.argv:
    import numpy

    wide = check("array", lambda: numpy.array([encoding.array], dtype=numpy.int64))
    check("decode an array", lambda: tokenizer.decode_batch(wide))
check("CPython's own", lambda: texts[2].encode())
print(json.dumps(counts))
