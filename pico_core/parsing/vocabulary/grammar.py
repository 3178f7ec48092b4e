"""English function words."""

from . import words

ARTICLES = words("a an the")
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
    aboard about above across against along alongside amid amidst among amongst around astride at atop
    before behind below beneath beside besides between beyond by despite down during for from in inside into
    like near nears of off on onto opposite out outside over past per through throughout to toward towards
    under underneath unlike until up upon versus via vs with within after than except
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
    i you we me him them us there here himself herself itself themselves something anything nothing
    everything everyone everybody nobody others hers
""")
ADVERBS = words("""
    very too quite rather just only also almost nearby together away apart ahead alone forward backwards
    upside sideways outdoors indoors overhead underwater midair mid-air aloft upright please somewhat ultra
    super hyper extra downwards upwards backward nearly importantly
""")

# A line that ends in one of these goes on in the next.
OPENS_A_PHRASE = ARTICLES | CONJUNCTIONS | BE | words("of with in at to its their his wearing holding")

# Frequent in French, German, Spanish, Italian, Portuguese or Dutch, and no words of English prompts.
FOREIGN = words("""
    un une una uno unos unas el la le les los las du des del et y e avec sur dans con sobre en ein eine
    einer einem einen der das dem und mit auf im ist um uma com em il di sul sulla een het
""")
