"""There is no GPU here, so torch's answers about one are stood in for."""

import ctypes
import json
import re
import subprocess
import sys
import weakref
from importlib.metadata import files
from types import SimpleNamespace

import psutil
import pytest
import torch

from ablatory.core import Pretrained, Turn, UserError
from ablatory.core.analysis import predicting
from ablatory.core.catalogue import load_people
from ablatory.core.compute import Budget
from ablatory.core.experiment.extraction import assess
from ablatory.core.jobs.runners import LocalRunner
from ablatory.core.recipes.execution import Execution
from ablatory.core.runs import launching, shard
from ablatory.core.runs.trained import TrainedModel, load_trained
from ablatory.core.support import devices
from ablatory.core.support.errors import explain
from ablatory.core.support.pretrained import Size
from ablatory.plugins.language_models.hidden_state import HiddenState
from ablatory.plugins.language_models.local import Transformers
from ablatory.plugins.transcribers import loading
from helpers import PHQ8, QUICK, TINY_EMBEDDER, TINY_LLM, prepare, program, run_here

CUDA_13 = "sm_75 sm_80 sm_86 sm_90 sm_100 sm_120"


@pytest.fixture
def gpus(monkeypatch):
    def install(*capabilities, builds=CUDA_13, total=24e9, used=0):
        answers = {
            "is_available": lambda: True,
            "device_count": lambda: len(capabilities),
            "get_device_capability": capabilities.__getitem__,
            "get_arch_list": builds.split,
            "get_device_name": lambda _: "Model X",
            "get_device_properties": lambda _: SimpleNamespace(total_memory=total),
            "device_memory_used": lambda _: used,
            "is_bf16_supported": lambda **_: True,
        }
        for name, answer in answers.items():
            monkeypatch.setattr(torch.cuda, name, answer)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
        devices._best_device.cache_clear()

    monkeypatch.delenv("ABLATORY_DEVICE", raising=False)
    yield install
    devices._best_device.cache_clear()


@pytest.mark.parametrize(
    ("capabilities", "builds", "chosen"),
    [
        ([(6, 1)], CUDA_13, "cpu"),
        ([(7, 0)], CUDA_13, "cpu"),
        ([(7, 5)], CUDA_13, "cuda"),
        ([(8, 9)], CUDA_13, "cuda"),
        ([(6, 1), (9, 0)], CUDA_13, "cuda:1"),
        ([(6, 1)], "sm_50 sm_60 sm_70 sm_90a", "cuda"),
        ([(12, 0)], "sm_50 sm_60 sm_70 sm_90", "cpu"),
        ([(13, 0)], f"{CUDA_13} compute_120", "cuda"),
        ([(9, 4)], "gfx90a gfx942", "cuda"),
    ],
)
def test_a_gpu_is_chosen_only_if_torch_has_code_for_it(gpus, capabilities, builds, chosen):
    gpus(*capabilities, builds=builds)
    assert str(devices.device()) == chosen
    assert bool(devices.why_no_gpu()) == (chosen == "cpu")


def test_workers_get_only_the_gpus_that_work(gpus, tmp_path):
    gpus((6, 1), (8, 6), (8, 6))
    assert LocalRunner(Execution(), tmp_path, print).slots == 2


def test_the_check_before_a_run_says_why_a_gpu_is_passed_over(gpus, workspace, planted, monkeypatch):
    gpus((6, 1))
    said = " ".join(prepare(workspace, "ciedep-net-laptop", planted, QUICK).sentences())
    assert "no code for the GPU (Model X)" in said
    assert "of memory on the processor" in said
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert "driver is too old" in devices.why_no_gpu()


def test_a_slurm_job_that_cannot_use_the_gpu_it_asked_for_says_so(gpus, workspace, planted, tmp_path):
    gpus((7, 0))
    recipe = prepare(workspace, "mean", planted, {"execution": {"where": "slurm", "gpus": 1}}).plans["mean"].recipe
    people = [[*map(shard.person_document, load_people(workspace, 1))], []]
    (tmp_path / shard.BRIEF).write_text(json.dumps({"recipe": recipe.settings(), "people": people}))
    with pytest.raises(UserError, match="no code for the GPU"):
        shard._result(tmp_path, {"fold": 0})


def test_a_gpu_that_others_have_filled_is_refused_unless_the_run_will_wait_its_turn(
    gpus, workspace, planted, monkeypatch
):
    gpus((8, 6), used=23e9)
    with pytest.raises(UserError, match=r"on the GPU \(Model X\).* 24\.0 GB there, of which 1\.0 GB is free; end the"):
        prepare(workspace, "ciedep-net-laptop", planted, QUICK).start()
    monkeypatch.setattr(type(workspace.runs), "queue", lambda _: [1])
    assert prepare(workspace, "ciedep-net-laptop", planted, QUICK).preflight.fits


@pytest.fixture
def demo_sizes(monkeypatch):
    """The numbers of weights of the demo's models, so that none is downloaded."""
    weights = {"granite": 2_533_539_840, "wav2vec2": 94_396_320, "mpnet": 109_486_978, "MiniLM": 22_713_728}
    size = lambda model: Size(next(count for name, count in weights.items() if name in model.name), 0)  # noqa: E731
    monkeypatch.setattr(Pretrained, "size", size)


@pytest.mark.parametrize(
    ("gibibytes", "has_bfloat16", "on_gpu"),
    [(2, False, False), (4, False, False), (6, True, False), (8, True, False), (11, False, False)]
    + [(size, True, True) for size in (10, 12, 16, 24)],
)
def test_the_demo_fits_beside_any_card(gpus, workspace, demo_sizes, monkeypatch, gibibytes, has_bfloat16, on_gpu):
    gpus((8, 6), total=gibibytes << 30, used=0.15 * (gibibytes << 30))
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: has_bfloat16)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=8 << 30, available=5e9))
    found = launching.demo_preflight(workspace)
    assert (found.fits, found.device.startswith("the GPU")) == (True, on_gpu)
    assert ("2b-instruct is too large for the GPU" in " ".join(found.sentences())) != on_gpu
    assert any("wav2vec2" in name for name in found.too_large_for_gpu) == (gibibytes == 2)


@pytest.mark.parametrize(("gibibytes", "precision"), [(8, "int8"), (16, "bfloat16")])
def test_the_demo_leaves_a_mac_room_for_a_browser(workspace, demo_sizes, monkeypatch, gibibytes, precision):
    monkeypatch.setattr(devices, "_best_device", lambda: torch.device("mps"))
    monkeypatch.setattr(Pretrained, "revision", lambda _: "")
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=gibibytes << 30, available=5e9))
    assert launching.demo_preflight(workspace).memory_bytes < 0.6 * (gibibytes << 30)
    assert precision in HiddenState().identity()[-1]


@pytest.mark.slow
def test_a_model_that_is_too_large_for_the_card_gives_the_processors_result(gpus, registry, monkeypatch):
    def read():
        options = {
            "model": TINY_LLM,
            "precision": "int8",
            "strategy": {"name": "items", "embedding_model": TINY_EMBEDDER},
        }
        llm = Transformers.model_validate(options, context=registry)
        llm = llm.model_copy(update={"strategy": llm.strategy.about(PHQ8)})
        return llm.identity(), assess(llm, [Turn(None, None, "participant", "I hardly sleep.")]).score

    monkeypatch.setattr(torch, "get_num_threads", lambda: 2)
    without_a_card = read()
    # Whatever were sent to this card would fail, since there is none.
    gpus((8, 6), total=1e9)
    assert read() == without_a_card


def test_main_memory_that_others_hold_is_no_reason_to_refuse(workspace, planted, monkeypatch):
    monkeypatch.setattr(devices, "device", lambda: torch.device("cpu"))
    monkeypatch.setattr(devices, "free_bytes", lambda: 1e9)
    found = prepare(workspace, "ciedep-net-laptop", planted, QUICK).preflight
    assert found.fits
    assert "1.0 GB is free; close other programs" in found.memory_sentence()


def test_cuda_is_asked_for_free_memory_where_the_drivers_tools_cannot_say(gpus, monkeypatch):
    gpus((8, 6))
    monkeypatch.setattr(torch.cuda, "device_memory_used", lambda _: __import__("no_such_tools"))
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda _: (5, 24))
    assert devices.free_bytes() == 5


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["cuda", "mps"])
@pytest.mark.parametrize("fails", [False, True])
def test_a_prediction_lets_go_of_its_models_and_then_empties_the_gpu(workspace, planted, monkeypatch, kind, fails):
    model = load_trained(workspace, run_here(workspace, "tfidf", planted, {"folds": 2}).id)
    person, restore, held, alive = load_people(workspace, 1)[0], TrainedModel.restore, [], []

    def watched(*arguments):
        fitted, training = restore(*arguments)
        held.append(weakref.ref(fitted))
        return fitted, training

    monkeypatch.setattr(TrainedModel, "restore", watched)
    monkeypatch.setattr(devices, "device", lambda: torch.device(kind))
    monkeypatch.setattr(getattr(torch, kind), "empty_cache", lambda: alive.append(sum(bool(one()) for one in held)))
    if fails:
        monkeypatch.setattr(predicting, "predict", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            predicting.predict_person(workspace, model, person)
    else:
        predicting.predict_person(workspace, model, person)
    assert held
    assert alive[-1] == 0


def test_a_tensor_too_large_for_mps_counts_as_running_out_of_memory():
    def work(size):
        if size > 2:
            raise RuntimeError("Invalid buffer size: 14.06 GiB")
        return size

    assert Budget(on_cpu=8, per_gigabyte=8).attempt(work) <= 2
    assert explain(RuntimeError("Invalid buffer size: 14.06 GiB")).startswith("Memory ran out")


@pytest.fixture
def whisper_on_cuda(monkeypatch):
    monkeypatch.setattr(loading, "device", lambda: torch.device("cuda", 1))
    monkeypatch.setattr(loading, "converted", lambda _: "folder")
    monkeypatch.setattr(loading, "WhisperModel", lambda *given: given)
    monkeypatch.setattr(loading.ctranslate2, "get_cuda_device_count", lambda: 2)
    return lambda: loading.load_whisper(Pretrained("any"))


@pytest.mark.parametrize(("types", "chosen"), [({"float16", "float32"}, "float16"), ({"int8", "float32"}, "float32")])
def test_whisper_computes_in_what_the_gpu_supports(whisper_on_cuda, monkeypatch, types, chosen):
    monkeypatch.setattr(loading, "load_cublas", lambda: None)
    monkeypatch.setattr(loading.ctranslate2, "get_supported_compute_types", lambda *_: types)
    assert whisper_on_cuda() == ("folder", "cuda", 1, chosen)


def test_whisper_names_the_remedy_for_a_missing_cublas_and_for_another_makers_gpu(whisper_on_cuda, monkeypatch):
    monkeypatch.setattr(loading, "_CUBLAS", loading._CUBLAS.with_name("libabsent.so.12"))
    with pytest.raises(UserError, match=r"launch\.py install cuda"):
        whisper_on_cuda()
    monkeypatch.setattr(loading.ctranslate2, "get_cuda_device_count", lambda: 0)
    with pytest.raises(UserError, match="set transcriber to openai-whisper"):
        whisper_on_cuda()


@pytest.mark.skipif(sys.platform != "linux", reason="builds a Linux library")
def test_a_library_in_the_extras_folder_can_be_found_by_its_name_once_it_is_loaded(tmp_path, monkeypatch):
    library = tmp_path / loading._CUBLAS.with_name("libstand-in.so.12")
    library.parent.mkdir(parents=True)
    build = [program("gcc"), "-shared", f"-Wl,-soname,{library.name}", "-xc", "-", "-o", library]
    subprocess.run(build, input=b"int version(void) { return 12; }", check=True)
    monkeypatch.setattr(loading, "_CUBLAS", library.relative_to(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(OSError, match="cannot open"):
        ctypes.CDLL(library.name)
    loading.load_cublas()
    assert ctypes.CDLL(library.name).version() == 12


@pytest.mark.skipif(sys.platform != "linux", reason="reads a Linux library")
def test_the_installed_ctranslate2_asks_for_that_cublas_and_for_no_cudnn():
    (library,) = (file.locate() for file in files("ctranslate2") if file.name.startswith("libctranslate2"))
    assert set(re.findall(rb"lib(?:cublas|cudnn)\w*\.so\.\d+", library.read_bytes())) <= {loading._CUBLAS.name.encode()}


@pytest.mark.skipif(torch.cuda.device_count() > 0 or sys.platform == "darwin", reason="needs a machine with no GPU")
def test_a_machine_with_no_gpu_is_described_without_importing_torch():
    asked = "d.device_name(), d.hardware().kind, d.why_no_gpu(), d.free_bytes() <= d.memory_bytes()"
    program = f"import sys; from ablatory.core.support import devices as d; print({asked}, 'torch' in sys.modules)"
    printed = subprocess.run([sys.executable, "-P", "-c", program], capture_output=True, text=True, check=True).stdout
    assert printed.strip() == "the processor cpu None True False"
