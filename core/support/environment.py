"""Settings that libraries read from the environment, and only as they start."""

import os
import sys

# ONNX Runtime, which finds the speech for Whisper, reports to its maker unless told not to.
_NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "GRADIO_ANALYTICS_ENABLED": "False"}


def switch_off_telemetry() -> None:
    os.environ.update(_NO_TELEMETRY)


def for_a_run() -> dict[str, str]:
    """The user's own settings win."""
    # Large tensors come and go all the time, and faulting them in small pages takes up to a third of a stage.
    huge_pages = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"} if sys.platform == "linux" else {}
    # oneDNN keeps a kernel for each shape that it has met, and texts of every length would fill 0.5 GB with them.
    kernels = dict.fromkeys(("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"), "192")
    # A thread that spins as it waits keeps the core from the one that it waits for, whenever another program is busy.
    # A brief spin still spares the many small steps of training from waking a thread for each.
    waiting = {} if "OMP_WAIT_POLICY" in os.environ else {"OMP_WAIT_POLICY": "PASSIVE", "GOMP_SPINCOUNT": "1000"}
    return {"HF_HUB_DISABLE_PROGRESS_BARS": "1", **huge_pages, **kernels, **waiting, **os.environ}
