"""Seeded random tokenizer.json files over a tiny alphabet, so that every corner comes up."""

from tokenizers import pre_tokenizers

MARKER = "\u2581"
LETTERS = [
    "a",
    "b",
    "c",
    "s",
    "A",
    " ",
    " ",
    "\n",
    "1",
    "2",
    "'",
    MARKER,
    "e",
    "\u0301",
    "\xe9",
    "\u4f60",
]
BEHAVIORS = ["Isolated", "Removed", "Contiguous", "MergedWithPrevious", "MergedWithNext"]
CLASSES = [
    *[
        "a",
        "b",
        " ",
        r"\n",
        "'",
        ".",
        MARKER,
        r"\s",
        r"\S",
        r"\d",
        r"\w",
        r"\W",
        r"\x61",
        r"\u00e9",
    ],
    *[
        r"\p{L}",
        r"\P{Ll}",
        r"\p{M}",
        r"\p{Han}",
        "[ab]",
        r"[^\s\p{L}]",
        "[a-c1]",
        r"[\w']",
        "(?i:a)",
    ],
]
as_byte_level = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False).pre_tokenize_str


def word(rng, longest, letters=LETTERS):
    return "".join(rng.choices(letters, k=rng.randint(1, longest)))


def regex(rng, depth=0):
    def part(required):
        nested = depth < 2 and rng.random() < 0.15
        atom = f"(?:{regex(rng, depth + 1)})" if nested else rng.choice(CLASSES)
        quantifiers = ["", "", "+", "+?", "{2}", "{1,3}", "{2,}", "{1,2}?"]
        quantifiers += [] if required else ["?", "*", "??", "*?", "{,2}"]
        if not nested:
            quantifiers += ["++"] if required else ["?+", "*+"]
        return atom + rng.choice(quantifiers)

    def option():
        parts = [part(True)] + [part(False) for _ in range(rng.randint(0, 2 - depth))]
        if rng.random() < 0.3:
            parts.append(rng.choice(["$", r"\z", f"(?{rng.choice('=!')}{rng.choice(CLASSES)})"]))
        rng.shuffle(parts)
        return "".join(parts)

    return "|".join(option() for _ in range(rng.randint(1, 3 - depth)))


def pattern(rng):
    return {"Regex": regex(rng)} if rng.random() < 0.6 else {"String": word(rng, 2)}


def replace(search, content):
    return {"type": "Replace", "pattern": search, "content": content}


def metaspace(rng):
    return {
        "type": "Metaspace",
        "replacement": rng.choice([MARKER, MARKER, MARKER, "_", "\xe9"]),
        "prepend_scheme": rng.choice(["always", "first", "never"]),
        "split": rng.random() < 0.5,
    }


def byte_level(rng):
    flags = {name: rng.random() < 0.5 for name in ("add_prefix_space", "use_regex", "trim_offsets")}
    return {"type": "ByteLevel", **flags}


def normalizer(rng):
    return rng.choice(
        [
            {"type": "NFC"},
            {"type": "Prepend", "prepend": rng.choice([MARKER, MARKER, " ", "ab"])},
            replace({"String": " "}, MARKER),
            replace({"String": " "}, MARKER),
            replace(pattern(rng), rng.choice(["", "b", " ", "ca", MARKER])),
        ]
    )


def pre_tokenizer(rng):
    split = {"type": "Split", "pattern": pattern(rng), "behavior": rng.choice(BEHAVIORS)}
    split["invert"] = rng.random() < 0.3
    digits = {"type": "Digits", "individual_digits": rng.random() < 0.5}
    return rng.choice([split, split, digits, metaspace(rng)])


def decoder(rng, is_byte_level):
    strip = {"type": "Strip", "content": rng.choice(" ax"), "start": 1, "stop": 0}
    usual = [replace({"String": MARKER}, " "), {"type": "ByteFallback"}, {"type": "Fuse"}, strip]
    chains = [usual, usual[:3], usual[1:2], usual[:1], [metaspace(rng)], []]
    if is_byte_level:
        chains = [[byte_level(rng)], [byte_level(rng), strip]]
    return None if rng.random() < 0.1 else {"type": "Sequence", "decoders": rng.choice(chains)}


def grow_merges(rng, atoms, count, longest):
    """Often improper: a merge may outrank those that make its halves, or be listed twice."""
    tokens, merges = list(atoms), []
    for _ in range(count):
        pool = tokens if rng.random() < 0.7 else tokens[-4:]
        pair = [rng.choice(pool), rng.choice(pool)]
        if len("".join(pair).encode()) <= longest:
            merges.append(pair)
            tokens.append("".join(pair))
    if rng.random() < 0.6:
        rng.shuffle(merges)
    return tokens, merges


def model(rng, is_byte_level):
    atoms = sorted(set(LETTERS))
    if is_byte_level:
        atoms = sorted(set(as_byte_level("".join(atoms))[0][0]))
    atoms = rng.sample(atoms, len(atoms) - rng.choice([0, 0, 2]))
    tokens, merges = grow_merges(rng, atoms, rng.randint(0, 150), 12)
    complete = rng.random() < 0.6
    if complete:
        tokens += [word(rng, 3, atoms) for _ in range(20)]
        fallback = [f"<0x{byte:02X}>" for byte in range(256)]
        tokens += sorted(pre_tokenizers.ByteLevel.alphabet()) if is_byte_level else fallback
    tokens = list(dict.fromkeys([*tokens, "<unk>"]))
    rng.shuffle(tokens)
    return {
        "type": "BPE",
        "vocab": {token: i for i, token in enumerate(tokens)},
        "merges": merges,
        "unk_token": rng.choice([None, "<unk>"]),
        "fuse_unk": rng.random() < 0.5,
        "byte_fallback": complete and not is_byte_level,
        "ignore_merges": complete and rng.random() < 0.5,
    }


def added_tokens(rng):
    contents = [rng.choice([word(rng, 3), f"<{word(rng, 2)}>"]) for _ in range(rng.randint(0, 5))]
    flags = ("special", "normalized", "single_word", "lstrip", "rstrip")
    return [
        {"id": 0, "content": content} | {flag: rng.random() < 0.3 for flag in flags}
        for content in dict.fromkeys(contents)
    ]


def template(rng):
    special = {"SpecialToken": {"id": "t", "type_id": 0}}
    text = {"Sequence": {"id": "A", "type_id": 0}}
    return {
        "type": "TemplateProcessing",
        "single": [special] * rng.randint(0, 2) + [text] + [special] * rng.randint(0, 2),
        "pair": [text, {"Sequence": {"id": "B", "type_id": 0}}],
        "special_tokens": {"t": {"id": "t", "ids": [0, 1], "tokens": ["x", "y"]}},
    }


def any_components(rng):
    is_byte_level = rng.random() < 0.4
    splits = [pre_tokenizer(rng) for _ in range(rng.randint(0, 2))]
    return {
        "version": "1.0",
        "added_tokens": added_tokens(rng),
        "normalizer": {
            "type": "Sequence",
            "normalizers": [normalizer(rng) for _ in range(rng.randint(0, 2))],
        },
        "pre_tokenizer": {
            "type": "Sequence",
            "pretokenizers": splits + [byte_level(rng)] * is_byte_level,
        },
        "model": model(rng, is_byte_level),
        "post_processor": rng.choice([None, template(rng)]),
        "decoder": decoder(rng, is_byte_level),
    }


def merges_only(rng):
    atoms = rng.choice(["a", "ab", "abc", "a\xe9\u4f60"])
    tokens, merges = grow_merges(rng, atoms, rng.randint(1, 60), rng.choice([6, 9, 128]))
    vocabulary = {token: i for i, token in enumerate(dict.fromkeys(tokens))}
    return {"model": {"type": "BPE", "vocab": vocabulary, "merges": merges}}


def whole_pieces_too(rng, tokens, merges):
    """With tokens that no merge makes, which only a whole piece can give."""
    joined = (rng.choice(tokens) + rng.choice(tokens) for _ in range(20))
    tokens = [*tokens, *(text for text in joined if len(text) <= 128)]
    vocabulary = {token: i for i, token in enumerate(dict.fromkeys(tokens))}
    vocabulary |= {
        atom: len(vocabulary) + i
        for i, atom in enumerate(sorted(set(pre_tokenizers.ByteLevel.alphabet()) - set(vocabulary)))
    }
    split = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
    bpe = {"type": "BPE", "vocab": vocabulary, "merges": merges, "ignore_merges": True}
    return {"pre_tokenizer": split | {"use_regex": False}, "model": bpe}


def long_chains(rng):
    """More tokens end at one position than the recurrence has lanes."""
    tokens, merges = grow_merges(rng, "ab", rng.randint(1, 40), 128)
    for length in range(2, rng.randint(40, 128)):
        for last in "ab":
            cut = rng.choice([1, length - 1, rng.randrange(1, length)])
            merges.append(["a" * cut, "a" * (length - cut - 1) + last])
            tokens.append("".join(merges[-1]))
    return whole_pieces_too(rng, tokens, merges)


def many_merges(rng):
    """Enough tokens of one length for their tables to be folded."""
    return whole_pieces_too(rng, *grow_merges(rng, "abcdefghijklmnopqrstuvwxyz", 150_000, 12))
