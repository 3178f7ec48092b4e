"""Words that say how a thing looks, and adjectives that do not."""

from . import phrases, words

HUES = words("""
    red orange yellow green blue purple violet pink brown black white gray grey beige tan teal turquoise
    cyan magenta maroon crimson scarlet indigo aqua azure burgundy khaki mauve ochre auburn blond blonde
    brunette golden silvery navy cerulean vermilion fuchsia chartreuse taupe sepia multicolored
    multicoloured colorful colourful multi-colored off-white reddish bluish greenish yellowish whitish
    brownish grayish pinkish
""")
# Things that lend their name to a colour. Before another noun most of them say what kind it is.
COLOUR_NAMES = words(
    "gold silver lavender lilac amber ivory emerald cream ginger coral ruby sapphire rainbow"
)
COLOURS = HUES | COLOUR_NAMES
COLOUR_STYLES = phrases("black and white, colorful, colourful, sepia, multicolored")
SHADES = words("light dark pale bright deep vivid vibrant neon pastel matte dull bold stark rich muted")
SHADE_NAMES = words("""
    sky baby royal lime olive mint forest sea ice powder midnight electric cobalt cherry blood brick wine
    hot lemon mustard chocolate jet snow charcoal slate steel rose salmon peach burnt hunter sage ocean
""")
SHAPES = words("""
    round square oval oblong circular rectangular triangular spherical cylindrical conical cubic cubical
    pyramidal pentagonal hexagonal octagonal elliptical diamond teardrop crescent spiral curved curvy
    straight flat pointed pointy angular geometric
""")
SIZES = words("""
    big small large little tiny huge giant tall short long wide narrow thick thin miniature mini massive
    enormous gigantic oversized slim slender skinny fat chubby plump petite medium muscular high low
""")
MATERIALS = words("""
    wooden wood metal metallic plastic glass leather rubber fabric paper cardboard stone marble granite
    brick concrete ceramic porcelain clay steel iron brass bronze copper chrome aluminum tin silk satin
    velvet cotton wool woolen linen denim lace fur suede canvas wicker straw bamboo crystal latex nylon
    tweed stainless mahogany hardwood terracotta jade obsidian cloth tile fleece flannel corduroy
    cobblestone mesh oak walnut knit chiffon cashmere pearl sandstone limestone plaster burlap pewter
    titanium
""")
TEXTURES = words("""
    fluffy furry fuzzy smooth rough soft hard shiny glossy plush sleek striped checkered plaid spotted
    dotted floral tabby calico transparent translucent clear spiky curly wavy plain calm
""")
STATES = words("""
    old young elderly new vintage antique ancient rusty wet dry dirty clean empty open closed broken ripe
    bald tired frozen lush fresh messy worn torn glowing burning steaming sparkling shimmering gleaming
    glittering shining flowing blooming towering winding flickering flaming melting peeling curving moonlit
    sunlit luminous rustic
""")
ATTRIBUTES = COLOURS | SHADES | SHAPES | SIZES | MATERIALS | TEXTURES | STATES

# Modifiers that also name a thing: "a green orange", "a wine glass", "a blue square".
ALSO_NOUNS = (
    (MATERIALS - words("wooden metallic woolen stainless knit"))
    | (COLOUR_NAMES - {"silver"})
    | words("""
    orange violet light square oval diamond teardrop crescent spiral giant tabby blonde brunette remote male
    female adult husky plain
""")
)

# Adjectives that no mask could check: praise, mood, manner and order.
UNSEEN_QUALITIES = words("""
    beautiful gorgeous pretty handsome cute adorable lovely stunning amazing awesome wonderful fantastic
    great good nice fine perfect best better excellent elegant graceful majestic magnificent epic
    breathtaking dazzling striking charming attractive sexy stylish fancy luxurious exquisite impressive
    priceless delicious tasty savory sweet fragrant refreshing comfortable cozy cosy cool warm gentle quiet
    peaceful serene tranquil happy sad angry playful friendly curious brave fierce proud lonely mysterious
    magical whimsical enchanting dramatic romantic thrilling exciting relaxing soothing inviting interesting
    unique special favorite famous typical ordinary normal regular simple complex intricate detailed
    realistic photorealistic hyperrealistic cinematic professional different same similar other own only
    single lone whole entire first second third last next nearby distant far close left right upper lower
    adjacent opposite assorted matching ready busy powerful strong wise cheerful lively bustling aesthetic
    flawless scary creepy eerie spooky loud fast slow quick sure full visible colored coloured shaped sized
    toned looking parked attached mounted seated hot cold sour spicy heavy weak spacious moody sturdy
    healthy safe expensive cheap pleasant peculiar strange exotic fun funny silly ethereal surreal dreamy
    volumetric chaotic satisfying challenging welcoming actual real imaginary favourite sophisticated
    classic iconic regal noble loyal determined confident focused excited handy quaint tart bitter earthy
    brand ample bland complete endless experienced skilled heartfelt hungry thirsty important rare ultimate
    welcome stately added designed styled unhealthy
""")
UNSEEN_ENDINGS = ("ful", "ous", "able", "ible")

# Adjectives that say what kind of thing it is. They belong to its name.
CLASSIFYING = words("""
    male female adult polar electric military public wild domestic outdoor indoor urban rural double stuffed
    potted mashed french solar medieval modern contemporary futuristic dining living front rear back main
    british mobile northern southern eastern western hind spanish irish scottish turkish polish english
    dutch swiss greek
""")
CLASSIFYING_ENDINGS = ("al", "ic", "an", "ese", "ary", "ive", "ing")

# Participles that make one adjective with the noun before them: "snow covered", "wood framed".
COMPOUNDING = words("""
    colored coloured shaped sized toned covered framed filled topped tiled lined themed striped stripped
    patterned haired eyed skinned sleeved capped rimmed trimmed handled walled heeled stained paneled plated
    coated studded printed checkered spotted dotted powered carved mounted checked
""")

# Names whose first word only looks like an attribute or a verb.
COMPOUNDS = phrases("""
    hot dog, hot air, hot chocolate, hot tub, hot spring, wet suit, top hat, tank top, crop top, high heel,
    high chair, light bulb, light switch, light pole, light fixture, light post, light saber, orange juice,
    orange slice, orange peel, orange tree, paper towel, paper clip, paper airplane, rubber band,
    cotton candy, ice cream, cream cheese, coral reef, oak tree, bamboo forest, flat screen, hard drive,
    hard hat, soft drink, fast food, sweet potato, traffic light, street light, stop light, christmas light,
    string light, fairy light, ceiling light, stop sign, teddy bear, polar bear, remote control,
    giant panda, black hole, bow tie, fire hydrant, sports car, baseball field, counter top, stove top,
    table top, roof top, cutting board, alarm clock, power line, tennis court, tire swing, baseball bat,
    kitchen sink, bathroom sink, night stand, tv stand, coffee cup, train track, polka dot, palm tree,
    tennis shoe, ski slope, pocket watch, cherry blossom, swing set, train set, tea set, chess set,
    drum set, hair dryer, video camera
""")
