"""Where the public data comes from: one pinned commit of each repository."""

from collections.abc import Mapping
from dataclasses import dataclass

BOXES = "REVERIE/annotations/BBoxes.json"
TERMS = """All of this data derives from Matterport3D. It is for non-commercial research only, under
the Matterport3D Terms of Use: https://kaldir.vc.in.tum.de/matterport/MP_TOS.pdf"""


@dataclass(frozen=True)
class Source:
    """`files` maps patterns of paths in the repository to their places in the data folder."""

    repository: str
    commit: str
    credit: str
    files: Mapping[str, str]
    # Of the files as they are written, since GitHub does not keep an archive's bytes the same.
    sha256: str


SOURCES = (
    Source(
        "YuankaiQi/REVERIE",
        "0fe0955705c4c998729c33f59b1a4e965ab86e27",
        "Matterport3D's graphs (Anderson et al.) and REVERIE (Qi et al.)",
        {
            r"connectivity/(\w+_connectivity\.json)": r"R2R/connectivity/\1",
            r"tasks/REVERIE/data/(REVERIE_(val_\w+|test)\.json)": r"REVERIE/annotations/\1",
            r"tasks/REVERIE/data_v2/(REVERIE_train\.json)": r"REVERIE/annotations/\1",
            r"tasks/REVERIE/data/BBox/\w+\.json": BOXES,
        },
        "8a8af816bfde3a070a7f4eda521401e6e5080e827122091a12c51871e5de264c",
    ),
    Source(
        "YicongHong/Fine-Grained-R2R",
        "305ed4cd219d79306bc38650899edc14cfdcfb69",
        "R2R (Anderson et al.)",
        {r"source/R2R-original/(R2R_\w+\.json)": r"R2R/annotations/\1"},
        "4447365905c33691c773e15006f911a7c0e1c2f549b7420fe007ba4b1e10f7fc",
    ),
    Source(
        "zehao-wang/navnuances",
        "14364e2b869577453faeaf16475676e813a8a0a0",
        "Model-written captions of the viewpoints, made for NavGPT (Zhou et al.)",
        {r"baselines/navgpt4v/data/R2R/observations_list_summarized/(\w+\.json)": r"captions/\1"},
        "735ec008c688a3559c25d43f93e4d0f9c569f353a1374ccd5251807b0a506b5c",
    ),
    Source(
        "sohamtiwari3120/Discrete-Continuous-VLN",
        "0131ad8fd0854385cfab83286384e63a96b001f0",
        "R2R-CE (Krantz et al., CC BY-NC-SA 3.0 US) and Habitat's graphs (Hong et al.)",
        {
            r"data/datasets/(R2R_VLNCE_v1-3)_preprocessed(/(\w+)/\3\.json\.gz)": r"\1\2",
            r"data/datasets/(R2R_VLNCE_v1-3)_preprocessed(/val_\w+/\w+_gt\.json\.gz)": r"\1\2",
            r"habitat_mp3d_connectivity_graphs/(\w+\.json)": r"habitat_graphs/\1",
        },
        "cb10b4cd0d4ae1fbdbedb704754760a2710bd9436960e1b1df45f1d21d4718c1",
    ),
    Source(
        "YuankaiQi/ORIST",
        "b247b685fc0bca3739e8430da04e1578ae761623",
        "Room types (Chang et al.), for training only",
        {r"matterport_utils/(house_pano_info\.json|region_label\.txt)": r"rooms/\1"},
        "c8554a6b01c81a9572addbd49ecbc439aa45e4ffc5febe2fbe6d42b68cca2932",
    ),
)
