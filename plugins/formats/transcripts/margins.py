"""The rows of a typed transcript, and those that nobody said: its header, its footer and a program's notices."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ....core import Role, Transcript, limits
from .names import could_be_name, ends_a_sentence, forms_of, is_field, is_stock, key_of, looks_like_name, usual_role
from .speakers import TAB, label_of, separator_of
from .times import CLOCK, with_usual_times

NOBODY_SAID = "Lines that nobody said, such as a footer or a program's notice, are left out."
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u202a-\u202c\u2066-\u2069]")
_SPACES = re.compile("[\u00a0\u2002\u2003\u2009\u202f\u3000]")
_NOTICE = re.compile(
    r"(?i)[-_=*~#—– ]{3,}|(?:page|part|section|seite) \w{1,3}(?: (?:of|von) \d+| ?[-–:] [^.?!]{1,60})?|transcript:?|"
    r"[^:]{1,80} (?:started|stopped) transcription|(?:whisper|ggml|system)_\w+:.*|(?:main|output_\w+): (?:proc|sav).*|"
    r"\[[^\[\]\d]{0,60}\b(?:recording|pause[ds]?|break|interrupt\w+|silence|leaves|enters|rings|noise)\b[^\[\]]{0,60}\]"
)
_LAST_WORDS = re.compile(
    r"(?i)\W{0,9}(?:(?:transcribed|transkribiert) (?:by|with|von|mit)\b.{0,100}|"
    r"(?:meeting|transcription) ended after.*|this (?:editable )?transcript was .*|"
    r"(?:end of (?:the )?|ende des )(?:interview|transcript|recording|audio|file|"
    r"tape|session)s?\b[^a-z]*|(?:interview|transcript|recording|audio) end(?:s|ed)\W*)|[\[(] ?ende? ?[\])]|(?-i:ENDE?)"
)
_STAMPED = re.compile(rf"[\[#]{CLOCK}[\]#]$")
# Such as `1 minute 5 seconds`, in any language.
_SPELT = r"\d\d? [^\W\d]{1,12}(?: \d\d? [^\W\d]{1,12}){0,2}"
_COPIED = re.compile(rf"(?m)^(?:([^\W\d]{{1,3}})\n{{1,4}})?(.{{1,80}})\n{{1,4}}{_SPELT}\s{{0,2}}({CLOCK})$")
# noScribe's title, version, audio file and settings.
_NOSCRIBE = re.compile(r"\A(?:.*\n){0,6}?.{0,60}\bnoScribe\b.*\n(?:.*\n){0,2}?\(.*\)$", re.M)
_LONGEST_HEADER = 60
_LONGEST_ENTRY = 100


@dataclass(frozen=True)
class Row:
    text: str
    # Whether it is the first, or follows an empty row.
    opens: bool


def rows_of(transcript: Transcript) -> list[Row]:
    rows, opens = [], True
    whole = "\n".join(map(str.strip, _SPACES.sub(" ", _INVISIBLE.sub("", transcript.text)).strip().splitlines()))
    for text in _without_spelt_times(with_usual_times(_NOSCRIBE.sub("", whole))).splitlines():
        if text:
            rows.append(Row(text, opens))
            limits.check_rows(transcript.name, len(rows))
        opens = not text
    return rows


def _without_spelt_times(text: str) -> str:
    """Text that is copied from Teams' page has each name and time twice, once for screen readers."""
    if not (names := {name for _, name, _ in _COPIED.findall(text)}):
        return text

    def heading(copied: re.Match[str]) -> str:
        """Someone with no photo has their initials above their name, where otherwise the last words stand."""
        above, name, time = copied.groups("")
        is_initials = above.isupper() and set(above) <= set(re.findall(r"\b\w", name.upper()))
        return f"{'' if is_initials else above}\n{name}  {time}"

    return re.sub(rf"(?m)^(?:{'|'.join(map(re.escape, names))}) {_SPELT}$", "", _COPIED.sub(heading, text))


def without_footer(rows: Sequence[Row], transcript: Transcript) -> list[Row]:
    """Also without the rules, page numbers and notices that may stand anywhere."""
    labels = [own.label if (own := label_of(row.text) or label_of(row.text, TAB)) else "" for row in rows]
    counts = Counter(labels)
    end, all_entries = len(rows), True
    for at in range(len(rows) - 1, max(0, len(rows) - _LONGEST_HEADER), -1):
        # `Transcribed by` may as well stand in a header.
        if at < len(rows) - at and not any(ends_a_sentence(row.text) for row in rows[:at]):
            break
        is_alone = labels[at] and counts[labels[at]] == 1 and not transcript.is_speaker(labels[at])
        all_entries &= bool(is_alone) and not ends_a_sentence(rows[at].text)
        if _LAST_WORDS.fullmatch(rows[at].text[:300]) or (all_entries and is_field(labels[at])):
            end, all_entries = at, True
        elif (labels[at] and not all_entries and not is_field(labels[at])) or re.search(
            r"\d:\d\d\W{0,2}$", rows[at].text[-9:]
        ):
            break
    kept = [
        row for row in rows[:end] if not (_NOTICE.fullmatch(row.text[:300]) or _LAST_WORDS.fullmatch(row.text[:300]))
    ]
    if len(kept) < len(rows):
        transcript.note(NOBODY_SAID)
    return kept


def header_length(rows: Sequence[Row], transcript: Transcript) -> int:
    """Up to the last entry such as `Date: 4 March`. `Interviewer: Maren Voss` is one too, and no turn."""
    separator = separator_of([row.text for row in rows], transcript)
    labels = [label_of(row.text, separator) or label_of(row.text) or label_of(row.text, TAB) for row in rows]
    counts = Counter(own.label for own in labels if own)
    speakers = {label for label in counts if counts[label] > 1 or transcript.is_speaker(label) or is_stock(label)}
    length, seen, is_sure, in_block = 0, set(), False, False
    # Whether the last label may have opened a turn that runs on over several rows.
    is_open = False
    for at, (row, own) in enumerate(zip(rows[: min(_LONGEST_HEADER, len(rows) - 1)], labels, strict=False)):
        in_block &= not row.opens
        if _STAMPED.search(row.text[-30:]):
            break
        if not own:
            if (len(speakers) < 2 or (is_open and not row.opens)) and (
                ends_a_sentence(row.text) or len(row.text) > 100
            ):
                break
            is_sure = True
            continue
        is_entry = counts[own.label] == 1 and is_field(own.label)
        introduces = (transcript.is_speaker(own.label) and _is_a_person(own.rest)) or usual_role(own.rest)
        is_spoken = own.label in seen or ends_a_sentence(own.rest) or not (own.rest or labels[at + 1])
        if own.label in speakers and not in_block:
            is_spoken |= len(own.rest) > _LONGEST_ENTRY or not (introduces or not own.rest or could_be_name(own.rest))
        # `Participant: Mr Lee, a teacher.` is an entry where it stands among others, apart from the dialogue.
        is_apart = in_block and "?" not in own.rest and any(later.opens for later in rows[at + 1 : at + 4])
        if is_spoken and not is_entry and not (introduces and is_apart):
            break
        seen.add(own.label)
        is_open = own.label in speakers and not introduces
        is_alone = counts[own.label] == 1 and len(speakers) - (own.label in speakers) > 1 and not own.label.islower()
        closes_block = in_block and rows[at + 1].opens
        if is_entry or is_alone or introduces or closes_block:
            length, in_block = at + 1, True
            first = own.rest.partition(",")[0]
            may_be_an_answer = introduces and first.isalpha() and first not in counts and not usual_role(own.rest)
            is_sure |= closes_block or not may_be_an_answer
    return length if is_sure else 0


def roles_in(header: Sequence[Row]) -> dict[str, Role]:
    """By the keys of names, from entries such as `Interviewer: Maren Voss (MV)` and `MV = Interviewer`."""
    roles: dict[str, Role] = {}
    for row in header[:_LONGEST_HEADER]:
        if len(sides := re.split(r"[:：=\t]+", row.text[:200])) == 2:
            for one, other in (sides, sides[::-1]):
                if (role := usual_role(one)) and not usual_role(other):
                    roles.update((key, role) for key in forms_of(other))
    return roles


def _is_a_person(text: str) -> bool:
    first = text.partition(",")[0][:100]
    is_code = bool(re.fullmatch(r"\W?[A-Za-z]{0,8}[-_ ]?\d[\w-]*(?: \(.*)?", first)) and not re.match("[a-z]+ ", first)
    return is_code or (looks_like_name(first) and first != first.lower() and len(key_of(first)) > 1)
