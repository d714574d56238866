import math

import h5py
import numpy as np
import pytest

from fsttta_nav.errors import InputError
from fsttta_nav.policy.concept.vocabulary import Vocabulary
from fsttta_nav.sim.captions import CaptionSource
from fsttta_nav.sim.feature_stores import FeatureSource
from fsttta_nav.sim.graph import read_connectivity
from fsttta_nav.sim.graph_world import GraphWorld

from support.data import write


def store(path, rows, columns, **attributes):
    with h5py.File(path, "w") as file:
        file["house_a"] = np.arange(rows * columns, dtype=np.float64).reshape(rows, columns)
        file["house_a"].attrs.update(attributes)
    return path


def test_caption_two_faces_east(tmp_path):
    write(tmp_path / "house.json", {"a": ["", "", "A sink.", "", "", "", "", ""]})
    source = CaptionSource(tmp_path, ["house"], Vocabulary({"sink": []}))
    views = source.look("house", "a", 1.0).views
    assert views.yaws[views.features[:, 0].numpy() > 0] == pytest.approx([0.0])
    with pytest.raises(InputError, match="no captions for viewpoint b"):
        source.look("house", "b", 0.0)


def test_stores_drop_class_logits_and_convert_boxes(tmp_path):
    objects = store(
        tmp_path / "o", 1, 768, obj_ids=["12"], directions=[[math.pi, 0.2]], sizes=[[320, 120]]
    )
    sight = FeatureSource(store(tmp_path / "v", 36, 1768), 768, objects, 768).look("house", "a", 0)
    assert sight.views.features.shape == (36, 768)
    assert sight.views.features[1, 0] == 1768
    assert (sight.objects.ids, sight.objects.sizes.tolist()) == (("12",), [[0.5, 0.25]])
    assert sight.objects.yaws == pytest.approx([-math.pi / 2])


@pytest.mark.parametrize(
    ("columns", "needed", "held"), [(40, 768, 40), (1024, 768, 1024), (1768, 512, 768)]
)
def test_features_of_the_wrong_width_are_refused(tmp_path, columns, needed, held):
    with pytest.raises(InputError, match=f"width {held}, but the policy needs {needed}"):
        FeatureSource(store(tmp_path / "v", 36, columns), needed, None, 0)


def test_a_truncated_store_is_refused(tmp_path):
    path = store(tmp_path / "v", 36, 768)
    path.write_bytes(path.read_bytes()[:9000])
    with pytest.raises(InputError, match="not a whole HDF5 file"):
        FeatureSource(path, 768, None, 0)


def test_the_agent_moves_only_along_edges_and_faces_its_way(dataset_folder):
    graph = read_connectivity(dataset_folder / "R2R/connectivity/house_connectivity.json")
    world = GraphWorld("house", graph, None, "hall", 0.0)
    world.move(graph.places["bedroom"])
    assert (world.pose.position, world.pose.yaw) == ((2, 2, 1.5), pytest.approx(math.pi / 2))
    with pytest.raises(InputError, match="no edge joins bedroom to kitchen"):
        world.move(graph.places["kitchen"])
