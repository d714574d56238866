"""The training loop: seeded, and resumable from its last checkpoint."""

import io
import logging
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import torch

from fsttta_nav.errors import InputError
from fsttta_nav.files import sha256_of, write_atomically
from fsttta_nav.navigation.loading import policy_path
from fsttta_nav.policy.concept.bundle import POLICY_FILE, Bundle, BundleConfig
from fsttta_nav.policy.concept.network import ADAPTED_LAYERS, NetworkShape
from fsttta_nav.policy.concept.policy import ConceptPolicy
from fsttta_nav.policy.concept.text import Tokenizer
from fsttta_nav.progress import track
from fsttta_nav.training.config import TrainingConfig
from fsttta_nav.training.corpus import Corpus
from fsttta_nav.training.learner import Learner
from fsttta_nav.training.lexicon import read_lexicon
from fsttta_nav.training.rollout import rollout_loss
from fsttta_nav.training.validation import validate

CHECKPOINT_FILE = "checkpoint.pt"
_CHECKPOINT_FORMAT = 1
_WARM_UP_SHARE = 0.04
_MAX_GRADIENT_NORM = 5.0
_OPTIONAL = {"reviews", "stride_bonus"}  # of the network
_FREE_TO_CHANGE = {"checkpoint_interval", "validation_interval", "validation_episodes", "threads"}

_log = logging.getLogger(__name__)


class Trainer:
    """Trains a concept policy into the folder `out`, going on from a checkpoint found there."""

    def __init__(self, data: Path, out: Path, config: TrainingConfig, device: torch.device) -> None:
        torch.set_num_threads(config.threads)
        out.mkdir(parents=True, exist_ok=True)
        self._out, self._config = out, config
        self._corpus = corpus = Corpus(data)
        self._words, meanings = read_lexicon(corpus.words, config.word_encoder)
        self._tokenize = Tokenizer(self._words, corpus.vocabulary)
        self._recipe = config.model_dump(exclude=_FREE_TO_CHANGE) | {"data_sha256": corpus.sha256}
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(config.seed)
            sizes = len(corpus.words), len(corpus.vocabulary)
            self._learner = Learner(config.network, *sizes, meanings).to(device)
        if config.start_from:
            self._start_from(Bundle.open(policy_path(config.start_from)))
        parameters = list(self._learner.parameters())
        groups: list[dict[str, Any]] = [
            {"params": [each for each in parameters if each.ndim > 1]},
            {"params": [each for each in parameters if each.ndim <= 1], "weight_decay": 0.0},
        ]
        self._optimizer = torch.optim.AdamW(
            groups, betas=(0.9, 0.98), weight_decay=config.weight_decay, fused=True
        )
        self.steps_done = 0
        if (out / CHECKPOINT_FILE).exists():
            self._resume(out / CHECKPOINT_FILE)
        elif (out / POLICY_FILE).exists():
            raise InputError(f"{out} already holds a policy; train into another folder")

    def train(self) -> Bundle:
        """Take the remaining steps and write the bundle."""
        config = self._config
        for _ in track(
            range(self.steps_done, config.steps), "train", config.steps, self.steps_done
        ):
            self.step()
            if self.steps_done % config.validation_interval == 0 and self.steps_done < config.steps:
                self._validate()
        bundle = Bundle(self._out, self._bundle_config({"held_out": self._validate()}))
        bundle.write({POLICY_FILE: self._learner.export().state_dict()})
        return bundle

    def step(self) -> float:
        """Take one optimiser step and return its loss."""
        config, corpus, step = self._config, self._corpus, self.steps_done
        # Each step has its own generator, so a resumed run draws what an unbroken one would.
        random = np.random.default_rng([config.seed, step])
        if random.random() < config.r2r_share:
            examples = [corpus.route_example(random) for _ in range(config.batch_size)]
        else:
            share = config.command_share
            examples = [corpus.goal_example(random, share) for _ in range(config.batch_size)]
        loss = rollout_loss(
            self._learner, examples, corpus, self._tokenize, config, random, step % 2 == 0
        )
        ramp = min((step + 1) / (_WARM_UP_SHARE * config.steps), 1 - step / config.steps)
        for group in self._optimizer.param_groups:
            group["lr"] = config.learning_rate * ramp
        self._optimizer.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(
            self._learner.parameters(), _MAX_GRADIENT_NORM, error_if_nonfinite=True
        )
        self._optimizer.step()
        self.steps_done += 1
        if self.steps_done % config.checkpoint_interval == 0 or self.steps_done == config.steps:
            self._save()
        return loss.item()

    def _start_from(self, bundle: Bundle) -> None:
        ours = self._config.network.model_dump(exclude=_OPTIONAL)
        if (
            bundle.config.words != self._corpus.words
            or list(bundle.config.concepts) != self._corpus.vocabulary.names
            or bundle.config.network.model_dump(exclude=_OPTIONAL) != ours
        ):
            raise InputError(
                f"{bundle.folder} has other words, concepts or sizes than this run; start from a "
                "bundle that was trained on the same data, without a word_encoder"
            )
        weights = ConceptPolicy.load(bundle, torch.device("cpu")).network.state_dict()
        self._learner.network.load_state_dict(weights, strict=False)  # the review may be new
        self._recipe["start_from"] = sha256_of([bundle.folder / POLICY_FILE])

    def _validate(self) -> dict[str, dict[str, float]]:
        policy = ConceptPolicy(self._learner.export(), self._bundle_config({}))
        scores = {}
        for dataset in self._corpus.datasets:
            metrics = validate(
                policy, dataset, self._corpus.captions, self._config.validation_episodes
            )
            if metrics:
                scores[dataset.benchmark] = {
                    name: round(metrics[name], 1) for name in ("sr", "spl")
                }
        _log.info("step %d, on the held-out buildings: %s", self.steps_done, scores)
        return scores

    def _bundle_config(self, results: dict[str, Any]) -> BundleConfig:
        return BundleConfig(
            network=self._config.network,
            adapted_layers=ADAPTED_LAYERS,
            training=self._recipe | results,
            concepts=self._corpus.vocabulary.synonyms,
            concept_frequencies=self._corpus.concept_frequencies.round(7).tolist(),
            words=self._words,
        )

    def _save(self) -> None:
        content = io.BytesIO()
        checkpoint = {
            "format": _CHECKPOINT_FORMAT,
            "recipe": self._recipe,
            "steps_done": self.steps_done,
            "learner": self._learner.state_dict(),
            "optimizer": self._optimizer.state_dict(),
        }
        torch.save(checkpoint, content)
        write_atomically(self._out / CHECKPOINT_FILE, content.getvalue())

    def _resume(self, path: Path) -> None:
        try:
            checkpoint = torch.load(path, map_location="cpu", weights_only=True)
        except (RuntimeError, EOFError, OSError, pickle.UnpicklingError) as error:
            raise InputError(f"{path} is damaged; remove it to train from the start") from error
        if not isinstance(checkpoint, dict) or checkpoint.get("format") != _CHECKPOINT_FORMAT:
            raise InputError(f"{path} is not a training checkpoint of format {_CHECKPOINT_FORMAT}")
        # A setting that an older checkpoint lacks had its default.
        recipe = TrainingConfig().model_dump(exclude=_FREE_TO_CHANGE) | checkpoint["recipe"]
        recipe["network"] = NetworkShape(**recipe["network"]).model_dump()
        for name, value in recipe.items():
            if self._recipe[name] != value:
                raise InputError(
                    f"{path} was made with {name}={value}, not {self._recipe[name]}; "
                    "use the same settings, or train into another folder"
                )
        self._learner.load_state_dict(checkpoint["learner"])
        self._optimizer.load_state_dict(checkpoint["optimizer"])
        self.steps_done = checkpoint["steps_done"]
        _log.info("resuming after step %d", self.steps_done)
