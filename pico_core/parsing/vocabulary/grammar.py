"""English function words."""

from ...concepts import ARTICLES
from . import phrases, words

POSSESSIVES = words("my your his her its our their")
DEFINITE = POSSESSIVES | words("the this that these those said")
SINGULAR = words("a an one 1 this that each every another")
DETERMINERS = (ARTICLES | DEFINITE | SINGULAR) - {"one", "1", "said"} | words("some any both all either such")
NUMERALS = words("""
    one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty hundred thousand dozen several many few multiple
    numerous various countless much more most
""")
PREPOSITIONS = words("""
    aboard about above across after against along alongside amid amidst among amongst around astride at atop
    before behind below beneath beside besides between beyond by despite down during except for from in
    inside into like near nears of off on onto opposite out outside over past per than through throughout thru
    to toward towards under underneath unlike until up upon versus via vs with within
""")
DIRECTIONS = words("across down from into onto out over past through toward towards up")
CONJUNCTIONS = words("and or but yet plus nor n")
SUBORDINATORS = words("while whilst as when where because although though if so whereas then how what since")
RELATIVES = words("who whom which that whose")
NEGATIONS = words("no not n't never without neither sans excluding lacking minus")
NEGATE_BEFORE_OF = words("instead devoid free absence lack none")
BE = words("am is are was were be been being 're 'm")
AUXILIARIES = words("can ca could will wo would shall should may might must do does did 'll 'd 've cannot")
SUBJECT_PRONOUNS = words("he she it they")
PRONOUNS = SUBJECT_PRONOUNS | words("""
    anything everybody everyone everything here hers herself him himself i itself me nobody nothing others
    something them themselves there us we you
""")
ADVERBS = words("""
    ahead almost aloft alone also apart away backward backwards downwards extra forward hyper importantly
    indoors just mid-air midair nearby nearly only outdoors overhead please quite rather sideways somewhat
    super together too ultra underwater upright upside upwards very
""")
FUNCTION_WORDS = (
    DETERMINERS
    | NUMERALS
    | PREPOSITIONS
    | CONJUNCTIONS
    | SUBORDINATORS
    | RELATIVES
    | NEGATIONS
    | BE
    | PRONOUNS
) | {"'s"}
# What follows these is only compared with, and is not in the picture.
COMPARING = phrases("""
    akin to, as if, as though, evokes, evoking, inspired by, like, mimicking, reminiscent of, resemble,
    resembles, resembling, shape of, similar to, size of, suggesting, than, unlike
""")

# A line that ends in one of these goes on in the next.
OPENS_A_PHRASE = ARTICLES | CONJUNCTIONS | BE | words("of with in at to its their his wearing holding")

# Frequent in French, German, Spanish, Italian, Portuguese or Dutch, and no words of English prompts.
FOREIGN = words("""
    auf avec com con dans das del dem der des di du e een ein eine einem einen einer el em en et het il im
    ist la las le les los mit sobre sul sulla sur um uma un una unas und une uno unos y
""")
