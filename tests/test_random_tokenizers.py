"""Components and merge tables that no real tokenizer has, against the oracle."""

import contextlib
import json
import random

import pytest
import random_tokenizers as make
from conftest import driver_for
from driver import LOAD_BYTES, SKIP_SPECIAL, SPLIT_SPECIAL, Refusal, request
from oracle import Cases, Release1, in_format_2
from tokenizers import Tokenizer


def components_cases(rng, spec, cases):
    parts = (
        make.LETTERS + [token["content"] for token in spec["added_tokens"]] + ["\U0001f600", "\t"]
    )
    texts = [""] + [make.word(rng, rng.choice([3, 10, 40]), parts) for _ in range(25)]
    id_lists = cases.encode(texts)
    cases.encode(texts, SPLIT_SPECIAL)
    size = cases.oracle.get_vocab_size()
    id_lists += [rng.choices(range(size + 2), k=rng.randint(1, 8)) for _ in range(15)]
    cases.decode(id_lists)
    cases.decode(id_lists, SKIP_SPECIAL)


def merges_cases(rng, spec, cases):
    tokens = list(spec["model"]["vocab"])
    cases.encode([make.word(rng, 8, tokens) for _ in range(30)])


def long_cases(rng, spec, cases):
    tokens = [token for token in spec["model"]["vocab"] if token.isascii() and token.isalpha()]
    cases.encode([*tokens[-20:], *(make.word(rng, size, tokens) for size in [4] * 20 + [2000] * 3)])


def compare(driver, make_spec, add_cases, seeds, make_oracle=Tokenizer.from_str):
    """Returns the share of the tokenizers that otro took."""
    generators = [random.Random(seed) for seed in seeds]
    specs = [make_spec(rng) for rng in generators]
    loads = [request(LOAD_BYTES, json.dumps(spec)) for spec in specs]
    requests, checks = [], []
    # otro goes first, because the oracle never returns on some of what otro refuses.
    for i, loaded in enumerate(driver.run(loads)):
        if isinstance(loaded, Refusal):
            assert "is not supported" in loaded, f"seed {seeds[i]}"
            continue
        cases = Cases(make_oracle(json.dumps(specs[i])))
        try:
            add_cases(generators[i], specs[i], cases)
        except BaseException as error:  # The oracle gives up on some of the rest.
            is_over_limit = make_oracle is Release1 and "backtracking" in str(error)
            if type(error).__name__ != "PanicException" and not is_over_limit:
                raise
            continue
        settings = {key: value for key, value in specs[i].items() if key != "model"}
        checks.append((cases, len(requests) + 1, f"seed {seeds[i]}: {settings}"))
        requests += [loads[i], *cases.requests]
    answers = driver.run(requests)
    for cases, at, context in checks:
        cases.check(answers[at : at + len(cases.requests)], context)
    return len(checks) / len(seeds)


@pytest.fixture(params=range(20))
def seeds(request, full):
    size = 500 if full else 12
    return range(request.param * size, (request.param + 1) * size)


def test_components(driver, seeds):
    assert compare(driver, make.any_components, components_cases, seeds) > 0.5


def components_in_format_2(rng):
    for _ in range(20):
        with contextlib.suppress(Exception):  # Some chains have no such form.
            text = in_format_2(json.dumps(make.any_components(rng)))
            Release1(text)
            return json.loads(text.replace("oniguruma", rng.choice(["oniguruma", "fancy_regex"])))
    raise AssertionError("release 1 takes no tokenizer")


def test_components_in_format_2(driver, seeds):
    assert compare(driver, components_in_format_2, components_cases, seeds, Release1) > 0.4


def test_merge_tables(driver, seeds):
    assert compare(driver, make.merges_only, merges_cases, seeds) == 1


def test_long_chains(driver, seeds):
    assert compare(driver, make.long_chains, long_cases, seeds[::6]) == 1


def test_folded_tables(driver):
    assert compare(driver, make.many_merges, long_cases, range(1)) == 1


def test_neon():
    neon = driver_for("neon")
    assert compare(neon, make.any_components, components_cases, range(30)) > 0.5
    assert compare(neon, make.merges_only, merges_cases, range(30)) == 1
    assert compare(neon, make.long_chains, long_cases, range(1)) == 1
