"""The built-in stages. They register through the same hooks as anyone else's, and importing them loads no torch."""

from pathlib import Path

from ..core import Stage, hookimpl
from . import separators
from .augmenters import Pitch, Tempo
from .backbones import BiLSTM, Conformer, Transformer
from .encoders.egemaps import EGeMaps
from .encoders.feature_table import FeatureTable
from .encoders.markers import Markers
from .encoders.mel import Mel, MelStatistics
from .encoders.self_supervised import SelfSupervised
from .encoders.sentence import Sentence
from .encoders.speaker import Speaker
from .formats.corpora import FORMATS
from .formats.transcripts.readers import READERS
from .fusions import Concat, CrossAttention, ScoreConditioned
from .language_models.hidden_state import HiddenState
from .language_models.local import Transformers
from .language_models.server import Server
from .models import invacogni, spectrogram_cnn, topic_gcn
from .models.auto import Auto
from .models.ciedep import CIEDepNet
from .models.estimators import ScikitLearn
from .models.linear import Linear
from .models.llm_items import LlmItems
from .models.llm_scores import LlmScore
from .models.mean import Mean
from .models.superficial import Attributes, Length
from .models.support_vectors import SupportVectors
from .models.tfidf import TfIdf
from .precomputed import PrecomputedAnswers, PrecomputedSpeech, PrecomputedText
from .strategies.ciedep import ChainOfThought, SelfConsistency, SelfValidation, Standard
from .strategies.items import Items, Phq8Items
from .strategies.written_items import Phq8WrittenItems, WrittenItems
from .transcribers import CorpusText, CorpusTextOrWhisper, OpenAIWhisper, Whisper

_HERE = Path(__file__).parent
Stages = list[type[Stage]]


@hookimpl
def ablatory_corpus_formats() -> Stages:
    return [*FORMATS]


@hookimpl
def ablatory_transcript_readers() -> Stages:
    return [*READERS]


@hookimpl
def ablatory_speaker_separators() -> Stages:
    return [*separators.SEPARATORS]


@hookimpl
def ablatory_augmenters() -> Stages:
    return [Pitch, Tempo, *invacogni.AUGMENTERS]


@hookimpl
def ablatory_transcribers() -> Stages:
    return [CorpusTextOrWhisper, CorpusText, Whisper, OpenAIWhisper]


@hookimpl
def ablatory_encoders() -> Stages:
    return [
        Mel,
        MelStatistics,
        Speaker,
        SelfSupervised,
        Sentence,
        HiddenState,
        EGeMaps,
        Markers,
        FeatureTable,
        PrecomputedSpeech,
        PrecomputedText,
        *invacogni.ENCODERS,
        *spectrogram_cnn.ENCODERS,
    ]


@hookimpl
def ablatory_language_models() -> Stages:
    return [Transformers, Server, PrecomputedAnswers]


@hookimpl
def ablatory_strategies() -> Stages:
    return [Items, WrittenItems, Standard, ChainOfThought, SelfConsistency, SelfValidation, Phq8Items, Phq8WrittenItems]


@hookimpl
def ablatory_backbones() -> Stages:
    return [BiLSTM, Transformer, Conformer]


@hookimpl
def ablatory_fusions() -> Stages:
    return [ScoreConditioned, CrossAttention, Concat]


@hookimpl
def ablatory_models() -> Stages:
    return [
        Auto,
        CIEDepNet,
        *topic_gcn.MODELS,
        *invacogni.MODELS,
        *spectrogram_cnn.MODELS,
        LlmScore,
        LlmItems,
        Mean,
        Attributes,
        Length,
        TfIdf,
        Linear,
        SupportVectors,
        ScikitLearn,
    ]


@hookimpl
def ablatory_instruments() -> list[Path]:
    names = ("phq8", "mmse", "phq9", "gad7", "bdi2", "madrs", "hamd", "pcl5", "sds", "moca")
    return [_HERE / "instruments" / f"{name}.yaml" for name in names]


@hookimpl
def ablatory_recipes() -> list[Path]:
    return sorted(_HERE.glob("recipes/*.yaml"))


@hookimpl
def ablatory_studies() -> list[Path]:
    return sorted(_HERE.glob("studies/*.yaml"))


@hookimpl
def ablatory_synthetic_corpora() -> dict[str, Path]:
    return {"demo": _HERE / "demo" / "corpus" / "labels.csv"}
