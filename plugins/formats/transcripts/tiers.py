"""Picks the speech out of an annotation file's tiers, which may also hold phones, notes and translations."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ....core import Line, Transcript, UserError, shortlist
from .names import could_be_name, ends_a_sentence, is_stock, key_of, usual_role
from .speakers import named
from .words import Word, attributed, joined

_UTTERANCES = re.compile(
    r"utt(?:erance)?s?|sentences?|phrases?|trans(?:cri|kri)pt\w*|te?xt|tx|trn|ortho?(?:graph\w+)?|speech|ipus?|default"
)
_WORDS = re.compile(r"words?|wrd|tokens?|ort|mots?|wörter|wort|palabras?")
_OTHER = re.compile(
    r"phones?|phon(?:e[mt]\w+|s)?|phn|ipa|mau|kan|syll\w*|vowels?|tones?|pitch|prosod\w+|morph\w*|gloss\w*|pos|mb|ge|ft|"
    r"ref|translation\w*|notes?|notas?|notiz\w*|[ck]omm?ent\w*|remar[kq]\w*|(?:an|be)merkung\w*|observations?|memos?|"
    r"misc|info|events?|noises?|sounds?|background|laugh\w*|non(?:verbal|speech)|gestur\w+|gaze|actions?|behaviou?rs?|"
    r"emotions?|affect|codes?|coding|tasks?|topics?|sections?|phases?|pauses?|overlaps?|errors?|disfluenc\w+|"
    r"stress\w*|accents?|intonation|breaks?|tobi"
)
_PAUSE = re.compile(r"(?i)[<\[({]?(?:sil|sp|spn)[>\])}]?|<(?:p:?|eps|/?s)>|\{\w\w\}|[#_*+.…-]+|\([\d.]+\)")
# On a tier of words, these are a pause only in brackets.
_PAUSE_IN_WORDS = re.compile(r"(?i)[<\[({]?(?:pause|silence|silent|noise)[>\])}]?")
_SPELT_OUT = re.compile(r"[^\W\d_]{3}|[a-z]{2}|[^\W\0-\u03ff]")
_TAG = re.compile(r"</?[A-Za-z_]+/?>|^sounding$")
_MOST_SPEAKERS = 8
_NEARLY_ALL = 0.8


@dataclass(frozen=True)
class Tier:
    """`owner` is ELAN's participant, who may be any of the speakers."""

    name: str
    lines: list[Line]
    owner: str = ""

    @property
    def parts(self) -> list[str]:
        return re.findall(r"[^\s_@./()\[\]:-]+", re.sub(r"(?i)non[- _](?=verbal|speech)", "non", self.name))

    @property
    def speaker(self) -> str:
        """`Maren` for `Maren - words` and for `tx@Maren`."""
        kinds = (_UTTERANCES, _WORDS, _OTHER)
        own = [part for part in self.parts if not any(_is_of(kind, part) for kind in kinds)]
        return self.name if len(own) == len(self.parts) else " ".join(own)

    def holds(self, kind: re.Pattern[str]) -> bool:
        return any(_is_of(kind, part.rstrip("0123456789")) for part in self.parts)

    def is_a_speaker(self, transcript: Transcript) -> bool:
        """Whether its whole name has a role, which `Doctor - phones` has not."""
        return transcript.is_speaker(self.name) and (
            self.speaker == self.name or not transcript.is_speaker(self.speaker)
        )

    @property
    def is_transcription(self) -> bool:
        """By its name."""
        return (self.holds(_UTTERANCES) or self.holds(_WORDS)) and not self.holds(_OTHER)


def _is_of(kind: re.Pattern[str], part: str) -> bool:
    """`ge` and `KAN` are kinds of tier, and `Ge` and `Kan` are people."""
    return bool(kind.fullmatch(part.lower())) and not (part.istitle() and len(part) <= 3)


def tiers_of(lines: Iterable[tuple[Line, str]]) -> list[Tier]:
    """From the rows of a table, each with its tier's name as the speaker, and its owner."""
    grouped = defaultdict(list)
    for line, owner in lines:
        grouped[line.speaker, owner].append(line)
    return [Tier(name, own, owner) for (name, owner), own in grouped.items()]


def speech_in(tiers: Sequence[Tier], transcript: Transcript, passed_over: Sequence[str] = ()) -> list[Line]:
    """`passed_over` names the tiers that the file's own structure has ruled out."""
    tiers = [own for tier in tiers if (own := _without_pauses(tier)).lines]
    turns = next((tier for tier in tiers if _names_speakers(tier, len(tiers))), None)
    kept = _spoken([tier for tier in tiers if tier is not turns], transcript)
    if turns and any(tier.speaker for tier in kept):
        turns = None
    used = {id(tier) for tier in (*kept, turns)}
    if unused := [*passed_over, *(tier.name for tier in tiers if id(tier) not in used)]:
        listed = shortlist(f"'{name}'" for name in unused)
        if not (kept or turns):
            raise UserError(f"{transcript.name} has no tier of speech, only {listed}; name the tier after its speaker.")
        transcript.note(f"These tiers are not taken for anyone's speech, and are left out: {listed}.")
    owners = Counter(tier.owner for tier in kept)
    lines: list[Line] = []
    for tier in kept:
        is_owned = tier.owner and owners[tier.owner] == 1 and not transcript.is_speaker(tier.speaker)
        speaker = tier.name if tier.is_a_speaker(transcript) else tier.owner if is_owned else tier.speaker
        speaker = speaker or (tier.name if len(kept) > 1 else "")
        kind = Word if tier.holds(_WORDS) else Line
        lines += [kind(line.start, line.end, speaker, line.text) for line in tier.lines]
    if turns:
        lines = attributed(lines, turns.lines)
    said = joined(sorted(lines, key=lambda line: line.start or 0))
    if len(kept) != 1 or turns:
        return said
    # One tier may hold everyone's words, each turn under a name.
    bare = [replace(line, speaker="") for line in said]
    is_shared = len({line.speaker for line in named(bare, replace(transcript, note=lambda _: None))}) > 1
    return named(bare, transcript) if is_shared else said


def _without_pauses(tier: Tier) -> Tier:
    in_words = tier.holds(_WORDS)

    def is_pause(text: str) -> bool:
        return bool(_PAUSE.fullmatch(text) or (_PAUSE_IN_WORDS.fullmatch(text) and not (in_words and text.isalpha())))

    lines = [line for line in tier.lines if line.text.strip() and not is_pause(line.text.strip())]
    return replace(tier, lines=[replace(line, text=" ".join(_TAG.sub(" ", line.text).split())) for line in lines])


def _names_speakers(tier: Tier, among: int) -> bool:
    """Whether its intervals say who speaks, and not what they say."""
    labels = {line.text for line in tier.lines}
    if len(labels) > _MOST_SPEAKERS or not all(could_be_name(own) and not ends_a_sentence(own) for own in labels):
        return False
    is_called_so = among > 1 and key_of(tier.name) in ("speaker", "speakers", "who", "role", "turn", "turns")
    return is_called_so or (len(labels) > 1 and all(usual_role(label) or is_stock(label) for label in labels))


def _holds_marks(tier: Tier, tiers: Sequence[Tier]) -> bool:
    """Whatever its name: labels such as `T`, `H*` and `AH0`, or single ones that keep another tier's boundaries."""
    if len(tiers) < 2 or tier.is_transcription or any(" " in line.text for line in tier.lines):
        return False
    fuller = (own for own in tiers if own.is_transcription or len(own.lines) > len(tier.lines))
    starts = {line.start for own in fuller for line in own.lines}
    marks = sum(line.start in starts or not _SPELT_OUT.search(line.text) for line in tier.lines)
    return marks >= _NEARLY_ALL * len(tier.lines)


def _spoken(tiers: Sequence[Tier], transcript: Transcript) -> list[Tier]:
    """One tier for each speaker: of utterances if there is one, or else of words."""
    tiers = [tier for tier in tiers if tier.is_a_speaker(transcript) or not tier.holds(_OTHER)]
    tiers = [tier for tier in tiers if tier.is_a_speaker(transcript) or not _holds_marks(tier, tiers)]
    whole = {(key_of(tier.speaker), tier.owner) for tier in tiers if not tier.holds(_WORDS)}
    tiers = [tier for tier in tiers if not (tier.holds(_WORDS) and (key_of(tier.speaker), tier.owner) in whole)]
    if any(tier.speaker or tier.owner for tier in tiers if not tier.holds(_WORDS)):
        tiers = [tier for tier in tiers if tier.speaker or tier.owner or not tier.holds(_WORDS)]
    # Where tiers have different owners, each owner has one tier of speech, and the rest are about them.
    best: dict[str, Tier] = {}
    for tier in sorted(tiers, key=lambda own: (own.is_transcription, sum(len(line.text) for line in own.lines))):
        best[tier.owner] = tier
    speakers, has_owners = {key_of(tier.speaker) for tier in tiers}, len(best.keys() - {""}) > 1

    def is_about_another(tier: Tier) -> bool:
        """Such as `Maren - mood`."""
        if tier.is_a_speaker(transcript):
            return False
        is_extended = len(tier.parts) > 1 and tier.parts[-1].islower() and key_of("".join(tier.parts[:-1])) in speakers
        is_second = tier.owner and best[tier.owner] is not tier
        if tier.is_transcription:
            return bool(is_second and has_owners)
        return is_extended or bool(is_second and (has_owners or best[tier.owner].is_transcription))

    tiers = [tier for tier in tiers if not is_about_another(tier)]
    known = [tier for tier in tiers if any(map(transcript.is_speaker, (tier.name, tier.speaker, tier.owner)))]
    roles = {usual_role(tier.speaker) or usual_role(tier.owner) for tier in known}
    if roles >= {"participant", "interviewer"}:
        names = {tier.name for tier in known}
        return [tier for tier in tiers if tier.name in names or is_stock(tier.speaker)]
    return tiers
