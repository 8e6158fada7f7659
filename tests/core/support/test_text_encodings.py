import pytest

from ablatory.core import UserError, decode

SAID = {
    "cp1252": "J’ai mal dormi, et ma sœur était déjà partie.",
    "mac-roman": "Ich war müde und hätte gern länger geschlafen.",
    "cp1250": "Wczoraj długo nie mogłam zasnąć, bo bolała mnie głowa.",
    "cp1251": "Вчера я долго не могла уснуть.",
    "gbk": "我昨天晚上很久都睡不着。",
    "shift_jis": "昨日はなかなか眠れませんでした。",
}


@pytest.mark.parametrize("own", SAID)
def test_a_short_table_is_read_in_its_own_encoding_and_in_unicode(own):
    text = f'participant,text\r\np1,"{SAID[own]}"\r\n'
    for encoding in (own, "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"):
        assert decode(text.encode(encoding), "a.csv").text == text


@pytest.mark.parametrize(
    "text", ["", "é", "é \x151_2\x15", "a +AGE- b", "~{ok~}", "<meta charset=koi8-r> é", "x" * 300_000 + "é"]
)
def test_utf_8_is_never_taken_for_something_else(text):
    assert decode(text.encode(), "a.txt").text == text


@pytest.mark.parametrize(
    "said", ["I don’t know.", "Mañana.", "I was naïve.", "Non dormo più, è così.", "Você está só?"]
)
def test_windows_1252_wins_a_close_call(said):
    for text in (said, f"id;text;age\r\np01;{said};40\r\np02;Fine.;50\r\n"):
        assert decode(text.encode("cp1252"), "a.csv").text == text


def test_a_named_encoding_is_used_or_refused():
    assert decode("Ñ".encode("cp850"), "a.txt", "cp850").text == "Ñ"
    for encoding, cause in (("utf-8", "a.txt is not written in utf-8"), ("klingon", "no encoding"), ("hex", "no enc")):
        with pytest.raises(UserError, match=cause):
            decode(b"\xe9", "a.txt", encoding)
