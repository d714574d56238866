import pytest
import torch

from fsttta_nav.errors import InputError
from fsttta_nav.navigation.devices import choose_device, warn_of_fallback


@pytest.fixture
def gpu(monkeypatch):
    """A CUDA build of torch, which calls every GPU available and fails only in a kernel."""
    ones = torch.ones

    def plug_in(capability, runs):
        def kernel(size, device):
            if not runs:
                raise RuntimeError("CUDA error: no kernel image is available for execution")
            return ones(size)

        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: capability)
        monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_75", "sm_86"])
        monkeypatch.setattr(torch, "ones", kernel)

    return plug_in


def test_a_gpu_that_is_too_old_is_passed_over_with_a_warning(gpu, caplog):
    gpu((6, 1), runs=False)
    assert choose_device("auto").type == "cpu"
    warn_of_fallback("auto")
    assert "has no code for this GPU (sm_61), only for sm_75, sm_86" in caplog.text
    with pytest.raises(InputError, match=r"device is cuda, but .* \(sm_61\)"):
        choose_device("cuda")


@pytest.mark.parametrize("capability", [(8, 6), (8, 9)], ids=["listed", "a successor"])
def test_a_gpu_that_runs_the_builds_code_is_used(gpu, caplog, capability):
    gpu(capability, runs=True)
    assert choose_device("auto").type == "cuda"
    warn_of_fallback("auto")
    assert not caplog.text
