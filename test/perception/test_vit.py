import math

import cv2
import numpy as np
import pytest
import torch
import transformers
from PIL import Image

from fsttta_nav.errors import InputError
from fsttta_nav.navigation.agent import Agent
from fsttta_nav.perception.vit import LAYOUT, VitPerception
from fsttta_nav.records import Instruction, Place, Pose, Sensors
from fsttta_nav.sensing.views import ViewCutter, read_panorama, turn_panorama
from fsttta_nav.settings import AgentSettings

from support.data import panorama
from support.models import duet_tensors, write_checkpoint, write_vit

CPU = torch.device("cpu")


def as_duet_crops(image, view):
    """Render Matterport's 640x480 view of an east-facing panorama, and crop it with Pillow."""
    heading, elevation = math.radians(30 * (view % 12)), math.radians(30 * (view // 12 - 1))
    right, down = np.meshgrid(np.arange(640) - 319.5, np.arange(480) - 239.5)
    focal = 240 * 3**0.5
    level = focal * math.cos(elevation) + down * math.sin(elevation)
    up = focal * math.sin(elevation) - down * math.cos(elevation)
    turns = (heading + np.arctan2(right, level)) / math.tau + 0.25
    rows = 0.5 - np.arctan2(up, np.hypot(right, level)) / math.pi
    maps = (
        np.float32(each * size - 0.5)
        for each, size in zip((turns % 1, rows), image.shape[1::-1], strict=True)
    )
    render = Image.fromarray(cv2.remap(image, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP))
    crop = render.resize((330, 248), Image.BICUBIC).crop((53, 12, 277, 236))
    return torch.from_numpy(np.array(crop)).permute(2, 0, 1) / 255


def test_the_36_views_are_duets_crops():
    blocks = np.random.default_rng(0).integers(256, size=(40, 80, 3), dtype=np.uint8)
    image = cv2.resize(blocks, (2048, 1024), interpolation=cv2.INTER_CUBIC)
    views = ViewCutter(LAYOUT, CPU)(image)
    for view in (0, 4, 12, 21, 26, 35):  # one pixel's offset would give an error of 0.02
        assert (views[view] - as_duet_crops(image, view)).abs().mean() < 0.004


def test_the_real_encoder_gives_the_features_of_duets_preparation(real_data):
    image = read_panorama(real_data / "panoramas" / "office_0.jpg")
    sees, chosen = VitPerception(768, AgentSettings(), CPU), [2, 17, 33]
    ours = sees.encode(sees.cut(image)[chosen])[0]
    theirs = sees.encode(torch.stack([as_duet_crops(image, view) for view in chosen]))[0]
    assert torch.cosine_similarity(ours, theirs).min() > 0.98


def test_a_checkpoint_decides_from_a_camera_by_the_class_token(tmp_path):
    checkpoint, encoder = (
        write_checkpoint(tmp_path / "a", duet_tensors()),
        write_vit(tmp_path / "b"),
    )
    settings = AgentSettings(
        policy=str(checkpoint), encoder=str(encoder), waypoints={"source": "graph"}
    )
    sees = VitPerception(16, settings, CPU)
    model = transformers.ViTModel.from_pretrained(encoder, layer_norm_eps=1e-6)
    expected = model((sees.cut(panorama(0)) - 0.5) / 0.5).last_hidden_state[:, 0]
    views = sees.score(turn_panorama(panorama(0), 0.0, 2.0), 2.0)
    torch.testing.assert_close(views.features, expected, atol=1e-5, rtol=0)

    decisions = []
    for camera, sight in ((True, {"panorama": panorama(0)}), (False, {"views": views})):
        agent = Agent(settings.model_copy(update={"use_camera": camera}))
        agent.start(Instruction("a", "go", (101, 7, 102)))
        decisions.append(
            agent.step(Sensors(Pose((0, 0, 0), 0), (Place((2, 0, 0), "b"),), "a", **sight))
        )
    assert decisions[0] == decisions[1]
    with pytest.raises(InputError, match="width 1024 from 224 pixels"):
        VitPerception(1024, settings, CPU)
    with pytest.raises(InputError, match="find needs a bundle's statistics"):
        VitPerception(16, settings.model_copy(update={"normalize": "find"}), CPU)
