"""What a speaker's name looks like, and the roles that names usually have."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from ....core import CHINESE, Role

# Stands for speech that a file with named speakers gives to nobody.
UNKNOWN = "Unknown speaker"
# More than this in one transcript means that a column or a layout is being misread.
MOST_SPEAKERS = 50

_PARTICIPANTS = (
    "participant patient subject client interviewee respondent answer par p pt participante paciente paziente "
    "entrevistado entrevistada patientin patiente proband probandin teilnehmer teilnehmerin befragte befragter "
    "deelnemer 患者 受访者 被试"
)
_INTERVIEWERS = (
    "interviewer ellie doctor dr clinician therapist counsellor counselor examiner investigator researcher "
    "experimenter nurse moderator facilitator assessor psychologist psychiatrist question inv int i q interviewerin "
    "entrevistador entrevistadora intervistatore enquêteur enquêtrice intervieweur arzt ärztin therapeut therapeutin "
    "医生 访谈者 主试"
)
_ROLES: dict[str, Role] = {
    **dict.fromkeys(_PARTICIPANTS.split(), "participant"),
    **dict.fromkeys(_INTERVIEWERS.split(), "interviewer"),
}
_BYSTANDERS = "wife husband spouse partner daughter son mother father carer caregiver interpreter observer"
_NUMBERED = re.compile(
    rf"(?:speaker|spk|sprecher|locuteur|hablante|说话人|发言人)(?:\d+|[a-r])?|s\d+|{_BYSTANDERS.replace(' ', '|')}"
)
_UNKNOWN = re.compile(r"(?:unknown|unidentified)(?:speaker|user)?|speakerunknown|uu|none|")
# What headers call their entries, such as `Date of interview:` or `File name:`.
_FIELDS = re.compile(
    r"(?i)\b(?:date|time|place|location|site|venue|setting|duration|length|title|topic|file|filename|audio|recording|"
    r"recorded|id|code|number|name|age|sex|gender|study|project|session|visit|interview|meeting|transcri\w+|typed|"
    r"typist|checked|saved|notes?|comments?|summary|keywords|key|attendees|participants|speakers|present|language|version|"
    r"start|end|datum|ort|dauer|datei|transkri\w+|fecha|lugar|duración|lieu|durée)\b|日期|时间|地点"
)
# Words that make `The thing is:` a sentence, and `Monday:` or `Honestly:` no name.
_IN_SENTENCES = re.compile(
    r"(?<!\S)(?:you|he|she|we|they|it|me|is|are|was|were|said|says?|asked|told|thought|think|mean|things?|like|"
    r"that|this|then|example|follows|words|know|reasons?|one|two|three)(?![^\s,])"
)
_NO_NAMES = re.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?|(?:honest|actual|basical|serious|frank|final|first|second|last)ly|"
    r"today|yesterday|(?:good)?(?:morning|afternoon|evening|night)s?|first|second|third|one|two|three|example|problem|"
    r"reason|result|anyway|also|plus|and|but|so|well|look|listen|ps|hello|hi|hey|yes|yeah|no|ok|okay|right|sure|fine|"
    r"yep|yup|nope|(?:al|all)right|sorry|oh+|ah+|exactly|maybe|really|please|bye|good|thanks|"
    r"m+h?m*|u[hm]|hallo|ja|nein|oui|non|bonjour|hola|sí|"
    r"laugh\w*|sighs?|coughs?|crying|(?:long)?pause|silence|inaudible|unclear|crosstalk|noise|music|applause|lacht"
)
_PARTICLES = re.compile(r"d[aeiou]s?|de[lnr]|della|v[ao]n|te[nr]?|l[aeo]s?|[ae]l|bint?i?|ibn|zu|of|[ye]")
_BRACKETED = re.compile(r"[(\[（]([^()\[\]（）]{0,60})[)\]）]")
_PRONOUNS = re.compile(r"[(\[]? ?\b[^\W\d]{1,5}(?: ?/ ?[^\W\d]{1,7}){1,2} ?[)\]]?$")
_UNSPACED = re.compile(f"[{CHINESE}\u3040-\u30ff]{{5}}")
_MOST_WORDS = 8


# Asked for every line, of the same few names.
@lru_cache(maxsize=64)
def key_of(name: str) -> str:
    """Equal for two spellings of a name. Unlike `squash`, it keeps the vowel signs of Indian scripts and of Thai."""
    name = _PRONOUNS.sub("", name) or name
    return "".join(mark for mark in name.casefold() if unicodedata.category(mark)[0] in "LMN")


def forms_of(name: str) -> list[str]:
    """The keys of `Maren (Interviewer)`, whole and then in its parts. A sentence has no such parts."""
    if len(name) > 100 or _IN_SENTENCES.search(_BRACKETED.sub("", name)) or len(_BRACKETED.sub("", name).split()) > 5:
        return [key_of(name)]
    parts = [_BRACKETED.sub("", name), *_BRACKETED.findall(name), *re.split(r" [-–|] ", name)]
    return [key for key in dict.fromkeys(map(key_of, [name, *parts])) if key]


def spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """Each name's first spelling, from how often each comes, in the order in which they first do.

    `MAREN`, `Maren (she/her)` and `Maren (laughing)` are `Maren`. So is the `Maren` or `MV` that follows one turn
    by `Maren Voss`, unless it could stand for two people.
    """
    first: dict[str, str] = {}
    spelt: dict[str, str] = {}
    for name in counts:
        remark = re.fullmatch(r"(.+?) ?[(\[]([a-z][a-z, ]{2,40})[)\]]", name)
        key = key_of(remark[1] if remark and remark[1] in counts and not is_stock(remark[2]) else name) or name
        in_full = [own for own in counts if key in _short_forms(own)]
        if len(in_full) == 1 and counts[in_full[0]] == 1 and in_full[0] in spelt and not usual_role(name):
            first.setdefault(key, spelt[in_full[0]])
        spelt[name] = first.setdefault(key, name)
    return spelt


def _short_forms(name: str) -> list[str]:
    words = name.split()
    if len(words) < 2 or is_stock(name) or not all(map(str.isalpha, words)):
        return []
    return [key_of(words[0]), key_of("".join(word[0] for word in words))]


def usual_role(name: str) -> Role | None:
    for key in forms_of(name):
        if role := _ROLES.get(key) or _ROLES.get(re.sub(r"(?:(?<=\D{3})|(?<=^i))\d+$", "", key)):
            return role
    return None


def is_unknown(name: str) -> bool:
    return bool(_UNKNOWN.fullmatch(key_of(name))) or name.split()[-1:] == ["?"]


def is_stock(name: str) -> bool:
    """Such as `Speaker 2` or `Wife`: surely a speaker, though it tells no role."""
    return bool(_NUMBERED.fullmatch(key := key_of(name)) or (key and is_unknown(name)))


def is_field(label: str) -> bool:
    return bool(_FIELDS.search(_BRACKETED.sub("", label)))


def could_be_name(label: str) -> bool:
    """Video calls let people call themselves anything, so this only rules out what reads as a sentence."""
    bare = _BRACKETED.sub("", label).strip() or label
    if len(label) > 100 or not key_of(label) or len(bare.split()) > _MOST_WORDS:
        return False
    if re.search(r"[?!;•。，？！…]|,$|(?<![^\s])[a-z]{2,}\.(?: |$)", bare):
        return False
    return not (_IN_SENTENCES.search(bare) or _NO_NAMES.fullmatch(key_of(bare)))


def looks_like_name(label: str) -> bool:
    """Each word has a capital, where the script has any, as in `Ana de Brito` or `Ana's iPhone`."""
    words = _PRONOUNS.sub("", _BRACKETED.sub("", label)).split()
    if not could_be_name(label) or not any(map(str.isalpha, "".join(words))):
        return False
    if len(words) > 1 and sum(bool(_NO_NAMES.fullmatch(key_of(word))) for word in words) > len(words) / 2:
        return False
    if label.lower() == label.upper():
        return len(words) <= 3 and not _UNSPACED.search(label)
    return label != label.lower() and not any(word.islower() and not _PARTICLES.fullmatch(word) for word in words)


def ends_a_sentence(text: str) -> bool:
    """`Maren V.` does not."""
    return bool(re.search(r"(?:[?!…。？！।؟]|(?<!\b[A-Z])(?<!\b[JS]r)\.)[\"”’»)]?$", text[-8:]))
