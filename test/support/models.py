"""Small stand-ins for the large pretrained files, in their real formats."""

import shutil

import torch
from torch import nn

from fsttta_nav.adaptation.find import InputRecorder
from fsttta_nav.perception.calibration import Calibration
from fsttta_nav.perception.config import PerceptionConfig
from fsttta_nav.policy.concept.bundle import PERCEPTION_FILE, SHIPPED_BUNDLE, Bundle
from fsttta_nav.policy.description import PolicyDescription
from fsttta_nav.policy.duet.network import DuetNetwork, DuetShape
from fsttta_nav.policy.interface import Assessment
from fsttta_nav.sensing.views import ViewCutter, level_views

from support.data import panorama

SMALL_DUET = DuetShape(24, 32, 200, 1, 1, 2, view_width=16, object_width=16)


def write_pixel_bundle(root):
    """The shipped policy behind a tiny SigLIP with random weights."""
    import transformers

    from fsttta_nav.perception.siglip import ImageEncoder

    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    shape = transformers.SiglipVisionConfig(
        num_hidden_layers=3, image_size=32, patch_size=8, **sizes
    )
    transformers.SiglipVisionModel(shape).save_pretrained(root / "encoder")
    config = PerceptionConfig(
        encoder=str(root / "encoder"), image_size=32, normalized_layers=3, shift_threshold=0.3
    )
    cpu = torch.device("cpu")
    encoder, cut = (
        ImageEncoder(config, cpu),
        ViewCutter(level_views(8, config.field_of_view, 32), cpu),
    )
    with InputRecorder(encoder.normalized_blocks) as recorder:
        for seed in range(8):
            encoder(cut(panorama(seed)))
    shipped = Bundle.open(shutil.copytree(SHIPPED_BUNDLE, root / "bundle"))
    concepts = len(shipped.config.concepts)
    calibration = Calibration(
        nn.functional.normalize(torch.randn(concepts, 16)),
        torch.zeros(concepts),
        torch.stack([source.mean for source in recorder.sources()]),
        torch.stack([source.variance for source in recorder.sources()]),
    )
    bundle = Bundle(shipped.folder, shipped.config.model_copy(update={"perception": config}))
    bundle.write({PERCEPTION_FILE: vars(calibration)})
    return bundle.folder


def duet_tensors(shape=SMALL_DUET):
    torch.manual_seed(0)
    return {f"vln_bert.{name}": each for name, each in DuetNetwork(shape).state_dict().items()}


def write_checkpoint(path, tensors):
    torch.save({"vln_bert": {"epoch": 1, "state_dict": tensors, "optimizer": {}}}, path)
    return path


class ScriptedPolicy:
    """Scores places by a table: for each place stood at, the logits by id, and of "stop"."""

    description = PolicyDescription(kind="concept", sha256="", view_width=1)
    notices = ()

    def __init__(self, script):
        self.script = script

    def begin(self, instruction):
        return self

    def assess(self, places, observation):
        row = self.script[observation.place_id]
        names = ["stop", *(place.id for place in places.places)]
        return Assessment(lambda: torch.tensor([float(row.get(name, -9)) for name in names]))


def write_vit(folder):
    """A tiny ViT for `SMALL_DUET`."""
    import transformers

    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    transformers.ViTModel(
        transformers.ViTConfig(num_hidden_layers=1, patch_size=56, **sizes)
    ).save_pretrained(folder)
    return folder
