"""Chooses what torch computes on."""

from forecue.errors import ForecueError


def torch_device(choice: str) -> str:
    """Return ``cuda`` or ``cpu``. ``auto`` takes a GPU where there is one."""
    import torch

    if choice != "cpu" and torch.cuda.is_available():
        return "cuda"
    if choice == "cuda":
        raise ForecueError(
            "No CUDA device was found. Install the GPU's driver and a CUDA build of torch, "
            "or use `--device auto` or FORECUE_DEVICE=auto."
        )
    return "cpu"
