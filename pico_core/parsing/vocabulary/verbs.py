"""Classes of verbs, by stem. An irregular past form counts as a stem of its own."""

from . import words

# These take no object, so after a noun they are seldom the end of its name.
POSTURES = words("""
    sit sat stand stood lie lay rest hang hung lean perch float hover sleep walk run ran graze wait rise rose
    loom soar swim swam fly flew look stare gaze pose glow shine shone sway roam crouch kneel grow go
""")
# Before a bare noun these act on it ("holding sword"), where others describe it ("running shoes").
HANDLING = words("wear wore hold held carry ride eat wield hug pull chase use have drink read play")
POSSESSING = words("wear wore hold held carry have has had contain include")  # denied, the object is absent
LINKING = words("look appear seem remain become became turn paint dye color colour glow shine shone stain")
MAKING = words("make made build built carve craft sculpt forge construct weave woven knit fashion mold")
PHRASAL = words("pick hold held put blow set take lift clean pull hand try cut chop")
NO_ACTION = POSTURES - words("walk fly hang") | words("""
    have has had contain include feature show display depict resemble provide offer add complete complement
    contrast match accent attract create make made seem appear become became look need want like love enjoy
    feel felt surround line fill adorn decorate cover face overlook frame dot top await reveal cast give
    get bring take
""") - words("take give bring get make")
