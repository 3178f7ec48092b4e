"""Words that say how a thing looks, and adjectives that do not."""

from . import phrases, words

HUES = words("""
    aqua auburn azure beige black blond blonde blue bluish brown brownish brunette burgundy cerulean
    chartreuse colorful colourful crimson cyan fuchsia golden gray grayish green greenish grey indigo khaki
    magenta maroon mauve multi-colored multicolored multicoloured navy ochre off-white orange pink pinkish
    purple red reddish scarlet sepia silvery tan taupe teal turquoise vermilion violet white whitish yellow
    yellowish
""")
# Things that lend their name to a colour. Before another noun most of them say what kind it is.
COLOUR_NAMES = words(
    "gold silver lavender lilac amber ivory emerald cream ginger coral ruby sapphire rainbow"
)
COLOURS = HUES | COLOUR_NAMES
# The colour is part of the name, and says little of how the thing looks.
NAMED_BY_COLOUR = phrases("""
    black belt, black box, black coffee, black forest, black hole, black tea, black widow, blue cheese,
    blue heron, blue jay, blue tit, blue whale, brown sugar, golden eagle, golden gate, golden retriever,
    gray wolf, green onion, green tea, grey wolf, orange blossom, orange tree, red cabbage, red deer,
    red fox, red grape, red hair, red onion, red panda, red squirrel, red wine, white grape, white oak,
    white rhino, white shark, white tea, white wine
""")
COLOUR_STYLES = phrases("black and white, colorful, colourful, sepia, multicolored")
SHADES = words("light dark pale bright deep vivid vibrant neon pastel matte dull bold stark rich muted")
SHADE_NAMES = words("""
    baby blood brick burnt charcoal cherry chocolate cobalt electric forest hot hunter ice jet lemon lime
    mahogany midnight mint mustard ocean olive peach powder rose royal sage salmon sand sea sky slate snow
    steel wine
""")
SHAPES = words("""
    angular circular conical crescent cubic cubical curved curvy cylindrical diamond elliptical flat
    geometric hexagonal oblong octagonal oval pentagonal pointed pointy pyramidal rectangular round spherical
    spiral square straight teardrop triangular
""")
SIZES = words("""
    big chubby enormous fat giant gigantic high huge large little long low massive medium mini miniature
    muscular narrow oversized petite plump short skinny slender slim small tall thick thin tiny wide
""")
MATERIALS = words("""
    aluminum bamboo brass brick bronze burlap canvas cardboard cashmere ceramic chiffon chrome clay cloth
    cobblestone concrete copper corduroy cotton crystal denim fabric flannel fleece fur glass granite
    hardwood iron jade knit lace latex leather limestone linen mahogany marble mesh metal metallic nylon oak
    obsidian paper pearl pewter plaster plastic porcelain rubber sandstone satin silk stainless steel stone
    straw suede terracotta tile tin titanium tweed velvet walnut wicker wood wooden wool woolen
""")
TEXTURES = words("""
    calico calm checkered clear curly dotted floral fluffy furry fuzzy glossy hard plaid plain plush rough
    shiny sleek smooth soft spiky spotted striped tabby translucent transparent wavy
""")
STATES = words("""
    ancient antique bald blooming broken burning clean closed curving dirty dry elderly empty flaming
    flickering flowing fresh frozen gleaming glittering glowing luminous lush melting messy moonlit new old
    open peeling ripe rustic rusty shimmering shining sparkling steaming sunlit tired torn towering vintage
    wet winding worn young
""")
ATTRIBUTES = COLOURS | SHADES | SHAPES | SIZES | MATERIALS | TEXTURES | STATES
TANGIBLE = (HUES - {"golden", "colorful"}) | MATERIALS | SHAPES  # These are seldom said of light or mood.
OPPOSITES = (
    (words("tall long"), words("short")),
    (words("big giant huge large"), words("little small tiny")),
    (words("elderly old"), words("new young")),
    (words("chubby fat thick"), words("skinny slim thin")),
    (words("curly wavy"), words("straight")),
    (words("dark"), words("light pale")),
    (words("open"), words("closed")),
)

# Modifiers that also name a thing: "a green orange", "a wine glass", "a blue square".
ALSO_NOUNS = (MATERIALS | COLOUR_NAMES) - words("wooden metallic woolen stainless knit silver") | words("""
    adult blonde brunette crescent diamond female giant husky light male orange oval plain remote spiral
    square tabby teardrop violet
""")  # fmt: skip

# Adjectives that no mask could check: praise, mood, manner and order.
UNSEEN_QUALITIES = words("""
    actual added adjacent adorable aesthetic amazing ample angry assorted attached attractive awesome
    beautiful best better bitter bland brand brave breathtaking bustling busy challenging chaotic charming
    cheap cheerful cinematic classic close cold colored coloured comfortable complete complex confident cool
    cosy cozy creepy curious cute dazzling delicious designed detailed determined different distant dramatic
    dreamy earthy eerie elegant enchanting endless entire epic ethereal excellent excited exciting exotic
    expensive experienced exquisite famous fancy fantastic far fast favorite favourite fierce fine first
    flawless focused fragrant friendly full fun funny gentle good gorgeous graceful great handsome handy
    happy healthy heartfelt heavy hot hungry hyperrealistic iconic imaginary important impressive interesting
    intricate inviting last left lively lone lonely looking loud lovely lower loyal luxurious magical
    magnificent majestic matching moody mounted mysterious nearby next nice noble normal only opposite
    ordinary other own parked peaceful peculiar perfect photorealistic playful pleasant powerful pretty
    priceless professional proud quaint quick quiet rare ready real realistic refreshing regal regular
    relaxing right romantic sad safe same satisfying savory scary seated second serene sexy shaped silly
    similar simple single sized skilled slow soothing sophisticated sour spacious special spicy spooky
    stately strange striking strong stunning sturdy styled stylish sure surreal sweet tart tasty third
    thirsty thrilling toned tranquil typical ultimate unhealthy unique upper visible volumetric warm weak
    welcome welcoming whimsical whole wise wonderful
""")
UNSEEN_ENDINGS = ("ful", "ous", "able", "ible")

# Adjectives that say what kind of thing it is. They belong to its name.
CLASSIFYING = words("""
    adult alien back british contemporary dining domestic double dutch eastern electric english female french
    front futuristic greek hind human indoor irish living main male mashed medieval military mobile modern
    northern outdoor polar polish potted public rear rural scottish solar southern spanish stuffed swiss
    turkish urban western wild
""")
CLASSIFYING_ENDINGS = ("al", "ic", "an", "ese", "ary", "ive", "ing")

# Participles that make one adjective with the noun before them: "snow covered", "wood framed".
COMPOUNDING = words("""
    capped carved checked checkered coated colored coloured covered dotted eyed filled framed haired handled
    heeled horned lined mounted paneled patterned plated powered printed rimmed shaped sized skinned sleeved
    spotted stained striped stripped studded themed tiled toned topped trimmed walled winged
""")

# Names whose first word only looks like an attribute or a verb.
COMPOUNDS = phrases("""
    alarm clock, bamboo forest, baseball bat, baseball field, bathroom sink, black hole, bow tie,
    ceiling light, cherry blossom, chess set, christmas light, coffee cup, coral reef, cotton candy,
    counter top, cream cheese, crop top, cutting board, drum set, fairy light, fast food, fire hydrant,
    flat screen, giant panda, hair dryer, hard drive, hard hat, high chair, high heel, hot air,
    hot chocolate, hot dog, hot spring, hot tub, ice cream, kitchen sink, light bulb, light fixture,
    light pole, light post, light saber, light switch, manta ray, night stand, oak tree, orange juice,
    orange peel, orange slice, orange tree, palm tree, paper airplane, paper clip, paper towel, pocket watch,
    polar bear, polka dot, power line, remote control, roof top, rubber band, ski slope, soft drink,
    sports car, stop light, stop sign, stove top, street light, string light, sweet potato, swing set,
    table top, tank top, tea set, teddy bear, tennis court, tennis shoe, tire swing, top hat, traffic light,
    train set, train track, tv stand, video camera, wet suit
""")
