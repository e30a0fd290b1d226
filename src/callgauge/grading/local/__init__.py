"""The local judge: a small entailment model, and a language model for what that leaves in doubt."""

import os
from pathlib import Path
from typing import NamedTuple

from callgauge.models.weights import HubModel, fetch

# What `training/` makes: the entailment model's adapter, and the heads that weigh both models.
ADAPTER = Path(__file__).with_name("adapter.safetensors")
HEADS = Path(__file__).with_name("heads.safetensors")


class Model(NamedTuple):
    """A hub model, and the environment variable that names a folder to use instead."""

    name: str
    revision: str
    variable: str
    gigabytes: float
    files: tuple[str, str] = ("model.safetensors", "tokenizer.json")

    @property
    def on_hub(self) -> HubModel:
        return HubModel(self.name, self.files, self.revision)

    def paths(self) -> list[Path]:
        """Its weights and its tokenizer, which are downloaded once."""
        named = os.environ.get(self.variable) or self.name
        folder = fetch(named, self.files, self.revision, self.gigabytes)
        return [folder / name for name in self.files]

    def __str__(self) -> str:
        return f"{self.name}@{self.revision[:7]}"


ENTAILMENT = Model(
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    "CALLGAUGE_ENTAILMENT_MODEL",
    0.6,
)
EMBEDDING = Model(
    "ibm-granite/granite-embedding-107m-multilingual",
    "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
    "CALLGAUGE_EMBEDDING_MODEL",
    0.2,
)
LANGUAGE_MODEL = Model(
    "ibm-granite/granite-3.3-2b-instruct",
    "707f574c62054322f6b5b04b6d075f0a8f05e0f0",
    "CALLGAUGE_LANGUAGE_MODEL",
    5.0,
    ("model-00001-of-00002.safetensors", "tokenizer.json"),
)
