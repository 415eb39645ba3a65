"""How each language words a definition and names a category. All words are in lower case."""

import re
from typing import NamedTuple


class Rules(NamedTuple):
    # What stands between the subject of a definition and its genus.
    copula: re.Pattern[str]
    # Determiners, and whatever else may stand before the noun without being one.
    fillers: frozenset[str]
    # Nouns that only hand on to the noun after one of `of`: "a kind of".
    transparent: frozenset[str]
    of: frozenset[str]
    conjunctions: frozenset[str]
    # Prepositions, relative pronouns and the like, which end a noun phrase.
    boundaries: frozenset[str]
    # Words that open a clause.
    clauses: frozenset[str]
    # After the copula, this only says that a name is about to be explained: "a term used for".
    naming: re.Pattern[str]
    # These may be the subject of a later sentence.
    pronouns: frozenset[str]
    # Where the noun stands in its phrase: "first", "last", or at the first "capital".
    head: str
    # A plural ending, and what replaces it in the singular.
    plurals: tuple[tuple[str, str], ...]
    # The titles of lists and dates, which are no kind of anything.
    not_concepts: re.Pattern[str]
    # The categories of people, and those that say nothing of what a page is about.
    people: re.Pattern[str]
    upkeep: re.Pattern[str]


def _rules(
    copula: str, *, naming: str, head: str, plurals: str, not_concepts: str, people: str, upkeep: str, **words: str
) -> Rules:
    return Rules(
        copula=re.compile(rf"(?<![\w-])(?:{copula})(?![\w-])"),
        naming=re.compile(rf"^(?: [\w-]+){{0,4}}? (?:{naming})\b"),
        head=head,
        plurals=tuple((pair.partition(">")[0], pair.partition(">")[2]) for pair in plurals.split()),
        not_concepts=re.compile(rf"\d{{1,4}}|{not_concepts}"),
        people=re.compile(people),
        upkeep=re.compile(upkeep),
        **{name: frozenset(text.split()) for name, text in words.items()},
    )


_ENGLISH_MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"

RULES = {
    "en": _rules(
        r"(?:is|are|was|were|(?:can|may) be|has been)(?: \w+ly| often| also| now| sometimes| best)?"
        r"(?: (?:defined|known|described|regarded|considered|understood|classified|recognized|seen) (?:as|to be)"
        r"| considered| used to (?:refer to|describe|denote|mean))?|refers? to|denotes?|means|served as|became",
        fillers="""a an the one any either both some each all several many various two three four five six seven eight
        nine ten twelve first second third fourth fifth sixth seventh eighth ninth tenth most more less very also now
        often sometimes still once perhaps simply just another other such well best former its their today
        currently generally speaking""",
        transparent="""kind type sort form variety class name term word one any member example instance piece subtype
        subset category phrase title pair part branch subfield subgenre version variant way means
        acronym abbreviation""",
        of="of for",
        conjunctions="and or &",
        boundaries="""of in on at by for from with without within to into onto as than that which who whom whose where
        when while whereby wherein because since if although though but between among amongst under over about after
        before during through throughout across along around near against toward towards upon via per like unlike
        including is are was were be been has have had can may will would not it he she they this these those there
        whereas until outside inside beyond off up out so how what responsible capable similar able native famous
        notable common due suitable available equal present prior beside behind above below beneath despite
        alongside""",
        clauses="which that who whose where whereby when if because there although while",
        naming=r"(?:name|term|word|phrase|expression)(?: \w+ly| often| sometimes| that| which)?(?: is)?"
        r"(?: used)?(?: in [\w ]{1,30}?)? (?:given to|applied to|for|to describe|to refer to|to denote|referring to"
        r"|refers to|describing|describes|denoting)",
        pronouns="it he she they",
        head="last",
        plurals="ies>y s> es> men>man people>person ves>f ae>a i>us a>um a>on ses>sis",
        not_concepts=rf"(?:lists?|timeline|index|glossary) of .*|(?:{_ENGLISH_MONTHS}) \d+|\d+s?(?: bce?| ad)?"
        r"|\d+\w\w (?:century|millennium)(?: bce?)?|\d{4} in .*",
        people=r"\d.* (?:births|deaths)$|^living people$",
        upkeep=r"\b(?:articles?|pages?|stubs?|wikipedia|cleanup|disputes?|lists?|topics|terms|terminology|britannica"
        r"|births|deaths|(?:dis)?establishments|introductions|words|phrases|issues|concepts|studies|knights|recipients|alumni|graduates|natives|winners|members)\b",
    ),
    "it": _rules(
        r"(?:è|sono) stat[oaie]|è|sono|era|erano|fu|furono|si intende|indica|designa",
        fillers="""un uno una il lo la l i gli le più primo prima secondo seconda terzo grande grandi piccolo piccola
        antico antica famoso famosa noto nota celebre importante importanti principale principali maggiore maggiori ex
        particolare vasto vasta breve anche due tre quattro cinque sei sette otto nove dieci""",
        transparent="tipo forma sorta varietà nome termine uno una",
        of="di d del dello della dell dei degli delle tra fra",
        conjunctions="e ed o",
        boundaries="""di d del dello della dell dei degli delle a ad al allo alla all ai agli alle da dal dalla dall dai
        in nel nello nella nell nei negli nelle con su sul sulla per tra fra che cui dove come non""",
        clauses="che cui dove quando se",
        naming="(?:nome|termine) (?:che indica|dato a\\w*|usato per indicare)",
        pronouns="esso essa egli",
        head="first",
        plurals="i>o i>e e>a i>a i>io chi>co che>ca ghi>go ghe>ga",
        not_concepts=r"(?:lista|elenco) d.*|\d+º? \w+|anni \d+.*|[ivx]+ secolo.*",
        people=r"^(?:nati|morti) (?:nel|il|a) |^persone viventi$",
        upkeep=r"\b(?:voci|pagine|stub|wikipedia|liste|nati|morti|template)\b",
    ),
    "fr": _rules(
        r"est|sont|était|étaient|fut|furent|a été|désigne(?:nt)?",
        fillers="""un une le la l les des plus premier première deuxième second grand grande grands grandes petit petite
        ancien ancienne célèbre important importante principal principale principaux jeune vaste haut aussi deux
        trois quatre cinq six sept huit dix""",
        transparent="type forme sorte variété nom terme un une",
        of="de d du des",
        conjunctions="et ou",
        boundaries="de d du des à au aux en dans sur sous par pour avec sans entre qui que qu dont où comme ne n",
        clauses="qui que qu dont où quand si",
        naming="(?:nom|terme) (?:donné (?:à|aux?)|désignant|qui désigne)",
        pronouns="il elle c ce",
        head="first",
        plurals="s> aux>al x>",
        not_concepts=r"liste d.*|\d+(?:er)? \w+|années \d+.*|[ivx]+e siècle.*",
        people=r"^(?:naissance|décès) ",
        upkeep=r"\b(?:articles?|pages?|ébauche|wikipédia|portail|liste|naissance|décès|modèle)\b",
    ),
    "es": _rules(
        r"es|son|era|eran|fue|fueron|ha sido|se refiere a|designa",
        fillers="""un una uno unos unas el la los las más primer primera segundo segunda gran grandes pequeño pequeña
        antiguo antigua famoso famosa conocido célebre destacado importante principal principales ex también dos
        tres cuatro cinco seis siete ocho nueve diez""",
        transparent="tipo forma clase variedad nombre término uno una",
        of="de del",
        conjunctions="y e o u",
        boundaries="de del a al en con sin por para sobre entre desde hasta que quien cuyo cuya donde como no se",
        clauses="que quien donde cuando si",
        naming="(?:nombre|término) (?:dado al?|que designa|que recibe)",
        pronouns="él ella",
        head="first",
        plurals="s> es> ces>z ones>ón",
        not_concepts=r"(?:lista de|anexo:).*|\d+ de \w+|años \d+.*|siglo [ivx]+.*",
        people=r"^(?:nacidos|fallecidos) en |^(?:hombres|mujeres|personas vivas)$",
        upkeep=r"\b(?:artículos|páginas|wikipedia|anexos|nacidos|fallecidos|plantillas)\b",
    ),
    "de": _rules(
        r"ist|sind|war|waren|bezeichnet(?: man)?|versteht man|nennt man",
        fillers="ein eine einer eines einen der die das den auch",
        transparent="art form sorte typ name bezeichnung sammelbezeichnung begriff oberbegriff einer eine eines",
        of="von der des für",
        conjunctions="und oder sowie",
        boundaries="""von vom in im an am auf aus bei mit nach zu zum zur für über unter zwischen durch gegen um als des
        welche welcher welches dessen deren nicht""",
        clauses="welche welcher welches wenn dass wo",
        naming=r"\w*(?:[Bb]ezeichnung|[Bb]egriff|Name) für",
        pronouns="er sie es",
        head="capital",
        plurals="en> e> n> er> s> innen> in>",
        not_concepts=r"liste .*|\d+\. \w+.*|\d+er",
        people=r"^(?:geboren|gestorben) |^(?:mann|frau)$",
        upkeep=r"\b(?:wikipedia|liste|geboren|gestorben|vorlage)\b",
    ),
    "fur": _rules(
        r"(?:è|é|je|jê|son) (?:stât|stade|stâts|stadis)|è|é|je|jê|son|fo|fô|forin|jere|ere|jerin|indiche",
        fillers="""un une il lu la le l i lis plui prin prime secont seconde tierç grant grande grancj grandis piçul
        piçule antîc antighe famôs famose cognossût cognossude cognossûts cognossudis impuartant impuartante impuartants
        principâl uniche unic ancje chel chê chei doi trê cuatri cinc sîs siet vot nûf dîs""",
        transparent="gjenar sorte forme tip varietât non tiermin un une",
        of="di dal de dai des da",
        conjunctions="e o",
        boundaries="""di dal de dai des da dale dala a al ai ae aes in tal te tai tes inte intal cun cul cu su sul par
        pal pe tra fra che dulà come no si""",
        clauses="che dulà cuant se",
        naming="(?:non|tiermin) (?:dât a\\w*|che al indiche|doprât par indicâ)",
        pronouns="al e a",
        head="first",
        plurals="s> is>e is>ie i>l cj>t âi>âl scj>st",
        not_concepts=r"liste d.*|\d+ di \w+|\d+ [ap]\.? ?d?\.?c\.?|secul [ivx]+.*|agns .*",
        people=r"^(?:nassûts|muarts|biografiis)\b",
        upkeep=r"\b(?:vôs|utent|user|modei|vichipedie|stubs?|sbozs?|disambiguazion)\b",
    ),
}

# English nouns that an encyclopedia uses as a genus in other senses than WordNet's tagged text would suggest, with
# those senses' numbers. With a capital, only in pages about named entities. A page's own words can outvote them.
_USUAL = """Act:1 application:1,4 architecture:1,2 Arm:5 Band:5 Body:2 Channel:7 cinema:1 Club:2 code:1,2,3 duke:2
    Episode:3 facility:1,4 family:3,4 Force:2,4,8 genre:1,3 Journal:2 library:3,4 measure:2,3,6 Mission:2,3 movement:4
    Order:8,11,12 Piece:4,6 pioneer:1 Play:1 politics:5 president:3 problem:2 program:2,3,7 publisher:1,2 relation:6
    Release:1 Settlement:2,6 Show:3 Site:1,3 Strip:4 system:1,2,4,7 transport:3 university:3 Work:2"""
USUAL_SENSES = [
    (word.lower(), int(number), word.istitle())
    for word, numbers in re.findall(r"(\w+):(\S+)", _USUAL)
    for number in numbers.split(",")
]
# WordNet lacks the sense in which an encyclopedia uses these.
REWORDINGS = {"footballer": "soccer player", "presenter": "broadcaster", "comic": "comic book"}
# True of a person, but a category's name is likely to say more.
_RELATIVES = "son daughter brother sister wife husband father mother child member friend companion colleague native"
RELATIVES = _RELATIVES.split()
