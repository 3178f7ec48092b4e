"""Classes of verbs, by stem. An irregular past form counts as a stem of its own."""

from . import words

# These take no object, so after a noun they are seldom the end of its name.
POSTURES = words("""
    sit sat stand stood lie lay rest hang hung lean perch float hover sleep walk run ran graze wait rise
    rose loom soar swim swam fly flew look stare gaze pose glow shine shone sway roam crouch kneel grow go
""")
# Before a bare noun these act on it ("holding sword"), where others describe it ("running shoes").
HANDLING = words("wear wore hold held carry ride eat wield hug pull chase use have drink read play")
POSSESSING = words("wear wore hold held carry have has had contain include")  # denied, the object is absent
LINKING = words("look appear seem remain become became turn paint dye color colour glow shine shone stain")
MAKING = words("make made build built carve craft sculpt forge construct weave woven knit fashion mold")
PHRASAL = words("pick hold held put blow set take lift clean pull hand try cut chop")
NO_ACTION = (POSTURES - words("walk fly hang grow run")) | words("""
    have has had contain include feature display depict resemble provide add complete complement contrast
    match accent attract seem appear become became need want like love enjoy feel felt line adorn overlook
    dot await reveal clutter accompany boast showcase evoke enhance dominate grace occupy accentuate do did
    get got say understand allow border emit
""")
# A cook can fill a cup. When books fill a shelf, nothing happens.
ACTION_OF_BEINGS = words("""
    show offer create make made surround fill decorate cover face frame top cast give bring keep kept send
    sent challenge highlight host impress wow quench soothe welcome invite entertain relax signal
""")

# Before a noun these say what it is for: "a wood dining table".
PURPOSES = words("""
    dining living parking cutting crossing sitting serving watering frying hiking running swimming shopping
    sleeping washing sewing rocking fishing cooking baking mixing folding sliding boxing bowling wrapping
    steering landing training diving reading drinking dressing vending measuring rolling walking bathing
""")
# Verbs wherever they stand, though the lexicon lists them as it lists "sink" and "bear".
NEVER_NOUNS = words("""
    has have sit sits lays go goes make makes carry carries wears wearing hold holds eats appear appears
    seems contains includes
""")
# Nouns, though they look like forms of a verb.
SELDOM_VERBS = words("""
    building painting drawing ceiling railing lighting frosting icing clothing siding flooring carpeting
    bedding dressing topping filling stuffing opening setting lettering writing marking carving molding
    awning earring stocking legging pudding dumpling duckling sibling seedling viking lightning morning
    evening wedding plumbing piping paneling fencing netting shelving scaffolding rendering shading rose saw
    shot bit ground dove thought wound spoke stole bore shed sled seed weed reed steed tweed
""")
