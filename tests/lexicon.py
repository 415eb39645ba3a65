"""A tiny lexicon, written for the tests, in the files and with the traps of the real sources."""

from collections import defaultdict
from pathlib import Path

# id, lexicographer file, words with their tag counts, pointers, gloss. A word's senses are numbered in this order.
SYNSETS = [
    ("00001740n", 3, "entity", "", "whatever exists"),
    ("09213565n", 17, "bank:25", "@ 00001740n, #p 09411430n", 'sloping ground beside a river or other water; "they fished from the bank"'),
    ("08420278n", 14, "bank:20 depository_financial_institution", "@ 00001740n, + 02310855v 0101", 'a firm that keeps money and makes a loan at an interest rate; "the bank raised its fees"'),
    ("09411430n", 17, "river:30", "@ 00001740n, %p 09213565n", "a wide stream of water where people fish"),
    ("14845743n", 27, "water:40", "@ 00001740n", "the liquid in a river"),
    ("13398953n", 21, "loan:9", "@ 13384557n", "money lent at an interest rate"),
    ("13384557n", 21, "money:50", "@ 00001740n, ~ 13398953n", "what a loan is paid in"),
    ("13319032n", 21, "interest_rate:3", "@ 00001740n", "the yearly price of a loan of money"),
    ("05682950n", 9, "interest:40", "@ 00001740n", "a wish to know more"),
    ("13325010n", 21, "rate:20", "@ 00001740n", "an amount for each unit"),
    ("00015388n", 3, "animal:30", "@ 00001740n, ~ 02084071n, ~ 02330245n", "a living thing that moves by itself"),
    ("02084071n", 5, "dog:42 domestic_dog", "@ 00015388n", 'a tame animal that barks; kept as a pet; "the dog slept"'),
    ("02330245n", 5, "mouse:14", "@ 00015388n", "a small animal with a long tail"),
    ("13649791n", 23, "inch:30 in:2", "@ 00001740n", "a twelfth of a foot"),
    ("09152944n", 15, "Washington:2 WA", "@i 00001740n", "a state on the Pacific coast"),
    ("11081828n", 18, "Mario_Gomez", "@i 10663315n", "a German striker"),
    ("10663315n", 18, "striker", "@ 00001740n, ~i 11081828n", "a forward in football"),
    ("00577525n", 4, "service:20", "@ 00001740n", "work done for another"),
    ("15280497n", 28, "km/h 100%_<b>_\"a\"#?", "@ 13325010n", "a unit of speed, with <script>alert(1)</script> and a \\ in it"),
    ("02310855v", 40, "bank:1 deposit:5", "+ 08420278n 0101", "to put money into an account"),
    ("01543123v", 35, "sit:90 sit_down:20", "", "to rest on a seat"),
    ("01140794v", 33, "fish:4", "", "to try to catch an animal in a river"),
    ("00158503v", 30, "raise:30", "", "to make an amount or a rate higher"),
    ("02604760v", 42, "be:9000", "", "to have a quality"),
    ("01123148a", 0, "good:190", "! 01125429a 0101, & 01123879s", "having what is wanted"),
    ("01125429a", 0, "bad:50", "! 01123148a 0101", "lacking what is wanted"),
    ("01123879s", 0, "great(p):2 good:1", "& 01123148a", "very good"),
    ("00085811r", 2, "quickly:30", "", "in little time"),
]  # fmt: skip

_FILES = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}

OMW = {
    "omw-1.4/ita/wn-data-ita.tab": """# MultiWordNet\tita\thttp://example.org/ita\tCC BY 3.0
02084071-n\tita:lemma\tcane
02084071-n\tita:def\t0\tanimale che abbaia
09213565-n\tita:lemma\triva
08420278-n\tita:lemma\tbanca
09411430-n\tita:lemma\tfiume
13319032-n\tita:lemma\ttasso di interesse
02330245-n\tita:lemma\tGAP!
13649791-n\tita:lemma\tPSEUDOGAP!
14845743-n\tita:lemma\tacqua
01123879-s\tita:lemma\tottimo
""",
    "omw-1.4/fra/wn-data-fra.tab": """# WOLF (Wordnet Libre du Français)\tfra\thttp://example.org/fra\tCeCILL-C
09213565-n\tfra:lemma\tbanque
09213565-n\tfra:lemma\trive
08420278-n\tfra:lemma\tbanque
02084071-n\tfra:lemma\tchien|it=cane
""",
    "omw-1.4/mcr/wn-data-spa.tab": """# Multilingual Central Repository\tspa\thttp://example.org/spa\tCC BY 3.0
02084071-n\tlemma\tperro
""",
    "omw-1.4/jpn/wn-data-jpn.tab": """# Japanese Wordnet\tjpn\thttp://example.org/jpn\twordnet
02084071-n\teng:def\t0\tan English row
02084071-n\tjpn:def\t1\tペットとして飼われる
02084071-n\tjpn:def\t0\t吠える動物
02084071-n\tjpn:exe\t0\t犬が寝た
02084071-n\tjpn:lemma\t犬
08420278-n\tjpn:lemma\t銀行
13384557-n\tjpn:lemma\t銀
02310855-v\tjpn:lemma\t預金+する
""",
    "omw-1.4/arb/wn-data-arb.tab": """# Arabic WordNet (AWN v2)\tarb\thttp://example.org/arb\tCC BY SA 3.0
02084071-n\tarb:lemma\tكَلْب
02084071-n\tarb:lemma:brokenplural\tكلاب
02084071-n\tarb:lemma:root\tجذر
""",
    "omw-1.4/mcr/wn-data-eus.tab": """# Multilingual Central Repository\teus\thttp://example.org/eus\tCC BY 3.0
02084071-n\tlemma\ttxakur
""",
    "omw-1.4/jpn/LICENSE": "The notice of the Japanese test lexicon.\n",
    **{
        f"extended_omw/wikt/wn-wikt-{code}.tab": f"# Wiktionary\t{code.replace('arb', 'arn')}\thttp://wiktionary.org/\tCC BY-SA\n{rows}"
        for code, rows in {
            "spa": "02084071-n\tspa:lemma\tperro\n02084071-n\tspa:lemma\tcan\n02084071-n\tals:lemma\tqen\n",
            "arb": "02084071-n\tarn:lemma\txewa\n02330245-n\tarn:lemma\tفأر\n",
            "fra": "09213565-n\tfra:lemma\trive\n",
            "eng": "02084071-n\teng:lemma\tdoggo\n",
            "als": "02084071-n\tals:lemma\tHund\n",
            "*roa-jer": "02084071-n\t*roa-jer:lemma\ttchian\n",
            "*uogien?": "02084071-n\t*uogien?:lemma\tx\n",
        }.items()
    },
}

# word/tag, or word/tag/lemma/synset.
CORPUS = [
    "The/DT dog/NN/dog/02084071n sat/VB/sit/01543123v on/IN the/DT bank/NN/bank/09213565n of/IN a/DT river/NN/river/09411430n .",
    "She/PRP fished/VB/fish/01140794v in/IN the/DT water/NN/water/14845743n and/CC he/PRP was/VBD good/JJ/good/01123148a .",
    "The/DT bank/NN/bank/08420278n raised/VB/raise/00158503v its/PRP$ interest_rate/NN/interest_rate/13319032n on/IN a/DT loan/NN/loan/13398953n .",
    "They/PRP bank/VB/bank/02310855v their/PRP$ money/NN/money/13384557n quickly/RB/quickly/00085811r in/IN Zanzibarville/NNP .",
]  # fmt: skip


def write_wordnet(folder: Path, synsets=SYNSETS) -> dict[tuple[str, str], str]:
    """Returns the sense keys."""
    files = defaultdict(lambda: "  1 WordNet 3.0 format, with a lexicon written for tests.  \n")
    keys, numbers = {}, defaultdict(int)
    for synset, lexfile, words, pointers, gloss in synsets:
        offset, letter, listed = synset[:-1], synset[-1], []
        for word, _, count in (each.partition(":") for each in words.split()):
            lemma = word.removesuffix("(p)").lower()
            numbers[lemma, _FILES[letter]] += 1
            keys[lemma, synset] = f"{lemma}%{'nvars'.index(letter) + 1}:{lexfile:02}:00::"
            files["index"] += f"{keys[lemma, synset]} {offset} {numbers[lemma, _FILES[letter]]} {count or 0}\n"
            listed.append(f"{word} 0")
        links = [f"{p[0]} {p[1][:-1]} {p[1][-1]} {[*p, '0000'][2]}" for p in map(str.split, pointers.split(",")) if p]
        fields = [offset, f"{lexfile:02}", letter, f"{len(listed):02x}", *listed, f"{len(links):03}", *links]
        files[f"data.{_FILES[letter]}"] += f"{' '.join(fields)} | {gloss}  \n"
    files["index.sense"] = files.pop("index").partition("\n")[2]
    files |= {
        "noun.exc": "mice mouse\n",
        "verb.exc": "sat sit\nwas be\n",
        "lexnames": "05\tnoun.animal\t1\n",
        "LICENSE": "The notice of the English test lexicon.\n",
    }
    _write(folder, files)
    return keys


def write_nltk_data(folder: Path, synsets=SYNSETS) -> Path:
    corpora = folder / "corpora"
    keys = write_wordnet(corpora / "wordnet", synsets)
    _write(corpora, OMW)

    def element(token: str) -> str:
        if token == ".":
            return "<punc>.</punc>"
        word, tag, *sense = token.split("/")
        tagged = f' lemma="{sense[0]}" lexsn="{keys[tuple(sense)].partition("%")[2]}"' if sense else ""
        return f'<wf pos="{tag}"{tagged}>{word}</wf>'

    text = "".join(f"<s>{''.join(map(element, sentence.split()))}</s>" for sentence in CORPUS * 4)
    _write(
        corpora,
        {"semcor/brown1/tagfiles/br-a01.xml": f"<contextfile><context>{text}</context></contextfile>"},
    )
    return folder


def _write(folder: Path, files: dict[str, str]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")
