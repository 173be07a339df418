"""What callers of `transformers` use of a tokenizer."""

import copy
import functools
import os
from collections.abc import Sequence
from typing import Any, TypeVar

from otro._core import Tokenizer
from otro.batch import BatchEncoding, as_ids, collect, is_nested

Self = TypeVar("Self", bound="AutoTokenizer")
Text = str | bytes

NO_LIMIT = int(1e30)
SPECIAL_NAMES = [f"{name}_token" for name in ("bos", "eos", "unk", "sep", "pad", "cls", "mask")]
SETTINGS = {*SPECIAL_NAMES, "padding_side", "truncation_side", "model_max_length", "chat_template"}
# These choose among the implementations of `transformers`.
IGNORED = {"use_fast", "trust_remote_code"}


class ChatText(str):
    """A rendered chat. Encoded as it is, its contents still cannot give control tokens."""

    untrusted: bytes


class Token(str):
    """A token's name. It carries its id, so that the way back needs no look-up."""

    id: int


class AutoTokenizer:
    """Stands in for what `transformers.AutoTokenizer.from_pretrained` returns."""

    is_fast = True
    clean_up_tokenization_spaces = False
    model_input_names = ["input_ids", "attention_mask"]

    def __init__(self, backend: Tokenizer, name_or_path: str = "", **settings: Any):
        if unknown := settings.keys() - SETTINGS - IGNORED:
            raise TypeError(f"otro does not support {', '.join(sorted(unknown))}")
        self.backend = copy.copy(backend)
        self.backend.as_transformers = True
        self.name_or_path = name_or_path
        self._config = config = backend.config | settings
        self._own_template = backend.config.get("chat_template")
        pads_left = str(config.get("tokenizer_class")).startswith(("Llama", "Gemma"))
        self.padding_side: str = config.get("padding_side", "left" if pads_left else "right")
        self.truncation_side: str = config.get("truncation_side", "right")
        self.model_max_length: int = config.get("model_max_length") or NO_LIMIT
        self.chat_template = config.get("chat_template")
        for name in {*SPECIAL_NAMES, *(key for key in config if key.endswith("_token"))}:
            token, id = config.get(name), config.get(f"{name}_id")
            if name not in config and isinstance(id, int):
                token = backend.id_to_token(id)
            if name in SPECIAL_NAMES or isinstance(token, str):
                setattr(self, name, token)

    @classmethod
    def from_pretrained(
        cls: type[Self],
        name_or_path: str | os.PathLike[str],
        *,
        revision: str | None = None,
        local_files_only: bool = False,
        engine: str = "scan",
        **settings: Any,
    ) -> Self:
        backend = Tokenizer.from_pretrained(
            name_or_path, revision, engine=engine, offline=local_files_only
        )
        return cls(backend, os.fspath(name_or_path), **settings)

    def __getattr__(self, name: str) -> Any:
        if not name.endswith("_token_id") or name[:-3] not in vars(self):
            raise AttributeError(f"otro's tokenizer has no {name}")
        token = vars(self)[name[:-3]]
        return None if token is None else self.backend.token_to_id(token)

    def __setattr__(self, name: str, value: Any) -> None:
        if name.endswith("_token_id"):
            name, value = name[:-3], None if value is None else self.backend.id_to_token(value)
        super().__setattr__(name, value)

    @property
    def special_tokens_map(self) -> dict[str, str]:
        return {key: token for key, token in vars(self).items() if key.endswith("_token") and token}

    @property
    def all_special_tokens(self) -> list[str]:
        named = self.special_tokens_map
        tokens = [named[name] for name in SPECIAL_NAMES if name in named] + sorted(named.values())
        for key in ("additional_special_tokens", "extra_special_tokens"):
            more = self._config.get(key) or []
            for token in more.values() if isinstance(more, dict) else more:
                tokens.append(token["content"] if isinstance(token, dict) else token)
        return list(dict.fromkeys(tokens))

    @property
    def all_special_ids(self) -> list[int]:
        ids = map(self.backend.token_to_id, self.all_special_tokens)
        return [id for id in ids if id is not None]

    @property
    def vocab_size(self) -> int:
        return self.backend.get_vocab_size(with_added_tokens=False)

    def __len__(self) -> int:
        return self.backend.get_vocab_size()

    @functools.cached_property
    def vocab(self) -> dict[str, int]:
        return self.backend.get_vocab()

    def get_vocab(self) -> dict[str, int]:
        return self.vocab

    def get_added_vocab(self) -> dict[str, int]:
        return self.backend.get_added_vocab()

    def num_special_tokens_to_add(self, pair: bool = False) -> int:
        return self.backend.num_special_tokens_to_add(pair)

    def _configured(
        self,
        padding: bool | str = False,
        truncation: bool | str | None = None,
        max_length: int | None = None,
        pad_to_multiple_of: int | None = None,
        padding_side: str | None = None,
        split_special_tokens: bool = False,
    ) -> Tokenizer:
        """A copy for one call, so that threads can share the adapter."""
        backend = copy.copy(self.backend)
        backend.encode_special_tokens = split_special_tokens
        if truncation is None:
            truncation = max_length is not None and not padding
        if max_length is None and self.model_max_length < NO_LIMIT // 10**10:
            max_length = self.model_max_length
        if truncation not in (False, "do_not_truncate") and max_length is not None:
            backend.enable_truncation(max_length, direction=self.truncation_side)
        if padding not in (None, False, "do_not_pad"):
            if padding not in (True, "longest", "max_length"):
                raise ValueError("padding must be a bool, 'longest' or 'max_length'")
            if self.pad_token_id is None:
                raise ValueError("padding needs a pad token: try pad_token = eos_token")
            backend.enable_padding(
                padding_side or self.padding_side,
                self.pad_token_id,
                length=max_length if padding == "max_length" else None,
                pad_to_multiple_of=pad_to_multiple_of,
            )
        return backend

    def __call__(
        self,
        text: Text | Sequence[Text],
        text_pair: None = None,
        add_special_tokens: bool = True,
        *,
        return_tensors: str | None = None,
        return_attention_mask: bool | None = None,
        return_token_type_ids: bool | None = None,
        **options: Any,
    ) -> BatchEncoding:
        if text_pair is not None or return_token_type_ids:
            raise ValueError("otro does not encode pairs")
        is_batch = not isinstance(text, str | bytes)
        texts: list[Any] = list(text) if is_batch else [text]
        masks = [getattr(one, "untrusted", None) for one in texts]
        encodings = self._configured(**options).encode_batch(
            texts, add_special_tokens=add_special_tokens, untrusted=masks
        )
        return collect(encodings, is_batch, return_tensors, return_attention_mask is not False)

    def encode(self, text: Text, text_pair: None = None, *arguments: bool, **options: Any) -> Any:
        return self(text, text_pair, *arguments, return_attention_mask=False, **options).input_ids

    def tokenize(self, text: Text, add_special_tokens: bool = False) -> list[str]:
        return self.backend.encode(text, add_special_tokens=add_special_tokens).tokens

    def apply_chat_template(
        self,
        conversation: Sequence[Any],
        tools: Sequence[Any] | None = None,
        *,
        chat_template: str | None = None,
        add_generation_prompt: bool = False,
        tokenize: bool = True,
        padding: bool | str = False,
        truncation: bool = False,
        max_length: int | None = None,
        return_tensors: str | None = None,
        return_dict: bool = True,
        tokenizer_kwargs: dict[str, Any] | None = None,
        **variables: Any,
    ) -> Any:
        if variables.pop("return_assistant_tokens_mask", False):
            raise ValueError("otro does not support return_assistant_tokens_mask")
        if chat_template is None and self.chat_template != self._own_template:
            chat_template = self.chat_template
        variables = self.special_tokens_map | variables
        variables |= {"chat_template": chat_template, "tools": tools}
        variables["add_generation_prompt"] = add_generation_prompt
        is_batch = len(conversation) > 0 and isinstance(conversation[0], list | tuple)
        chats = conversation if is_batch else [conversation]
        if not tokenize:
            texts = [self._render(chat, variables) for chat in chats]
            return texts if is_batch else texts[0]
        backend = self._configured(padding, truncation, max_length, **tokenizer_kwargs or {})
        if is_batch:
            encodings = backend.encode_chats(chats, **variables)
        else:
            encodings = [backend.encode_chat(conversation, **variables)]
        batch = collect(encodings, is_batch, return_tensors, return_dict)
        return batch if return_dict else batch["input_ids"]

    def _render(self, chat: Any, variables: dict[str, Any]) -> ChatText:
        plain, untrusted = self.backend.render_chat(chat, **variables)
        text = ChatText(plain)
        text.untrusted = untrusted
        return text

    def decode(
        self,
        token_ids: Any,
        skip_special_tokens: bool = False,
        clean_up_tokenization_spaces: bool | None = None,
    ) -> Any:
        """Like `transformers` 5, it never cleans up spaces for a BPE tokenizer."""
        ids = as_ids(token_ids)
        if is_nested(ids):
            return self.batch_decode(ids, skip_special_tokens)
        return self.backend.decode(ids, skip_special_tokens)

    def batch_decode(
        self,
        sequences: Any,
        skip_special_tokens: bool = False,
        clean_up_tokenization_spaces: bool | None = None,
    ) -> list[str]:
        lists = as_ids(sequences)
        if len(lists) > 0 and not is_nested(lists):
            lists = [lists]
        return self.backend.decode_batch([as_ids(ids) for ids in lists], skip_special_tokens)

    def convert_ids_to_tokens(self, ids: Any, skip_special_tokens: bool = False) -> Any:
        tokens: list[Token | None] = []
        for id in as_ids(ids):
            if names := self.backend.ids_to_tokens([id], skip_special_tokens):
                token = Token(names[0])
                token.id = id
                tokens.append(token)
            elif not skip_special_tokens:
                tokens.append(None)
        return next(iter(tokens), None) if isinstance(ids, int) else tokens

    def convert_tokens_to_ids(self, tokens: str | Sequence[str]) -> Any:
        """For a plain str, this is an ordinary look-up: not for secrets."""
        if not isinstance(tokens, str):
            return [self.convert_tokens_to_ids(token) for token in tokens]
        id = tokens.id if isinstance(tokens, Token) else self.backend.token_to_id(tokens)
        return self.unk_token_id if id is None else id

    def convert_tokens_to_string(self, tokens: Sequence[str]) -> str:
        ids = self.convert_tokens_to_ids([token for token in tokens if token])
        return self.backend.decode([id for id in ids if id is not None], False)
