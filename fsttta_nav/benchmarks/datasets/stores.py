"""Where each project's download keeps its features, and which of them a checkpoint needs."""

import logging
from pathlib import Path

from fsttta_nav.policy.description import PolicyDescription
from fsttta_nav.settings import EvaluationSettings

VIEW_STORE = "R2R/features/pth_vit_base_patch16_224_imagenet.hdf5"
HM3D_VIEW_STORES = tuple(
    f"{each}/features/view_timm_imagenet_vitb16" for each in ("R2R", "REVERIE")
)
SCALEVLN_VIEW_STORES = {
    512: "R2R/features/clip_vit-b16_mp3d_original.hdf5",
    1024: "R2R/features/clip_vit-h14_mp3d_original.hdf5",
}
OBJECT_STORES = {
    "reverie": "REVERIE/features/obj.avg.top3.min80_vit_base_patch16_224_imagenet.hdf5",
    "soon": "SOON/features/filtered_butd_bboxes.hdf5",
}
HM3D_OBJECT_STORES = {  # ScaleVLN uses them too
    "reverie": "REVERIE/features/obj_gtmax_timm_imagenet_vitb16",
    "soon": "SOON/features/obj2d_ade20k_timm_vitb16",
}

_log = logging.getLogger(__name__)


def choose_stores(
    settings: EvaluationSettings, policy: PolicyDescription
) -> tuple[Path, Path | None]:
    """Return the view store and the object store: those that are set, or else the usual ones."""
    data, scaled = settings.data_path, SCALEVLN_VIEW_STORES.get(policy.view_width)
    usual = [data / each for each in ([scaled] if scaled else [VIEW_STORE, *HM3D_VIEW_STORES])]
    present = [path for path in usual if path.exists()]
    views = Path(settings.view_features or (present or usual)[0]).expanduser()
    if not settings.view_features and present[1:] and not views.is_dir():
        _log.warning("using DUET's features; for HM3D-AutoVLN set view_features=%s", present[1])
    if settings.benchmark not in OBJECT_STORES or not policy.object_width:
        return views, None
    objects = (HM3D_OBJECT_STORES if scaled or views.is_dir() else OBJECT_STORES)[
        settings.benchmark
    ]
    return views, Path(settings.object_features or data / objects).expanduser()
