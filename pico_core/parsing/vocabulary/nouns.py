"""Nouns that are no concepts, or not always. All are in the singular."""

from . import phrases, words

IRREGULAR_PLURALS = {
    "men": "man", "women": "woman", "children": "child", "people": "person", "mice": "mouse",
    "geese": "goose", "feet": "foot", "teeth": "tooth", "oxen": "ox", "cacti": "cactus", "cattle": "cattle",
    "knives": "knife", "leaves": "leaf", "wolves": "wolf", "shelves": "shelf", "loaves": "loaf",
    "scarves": "scarf", "calves": "calf", "elves": "elf", "halves": "half", "skis": "ski", "taxis": "taxi",
}  # fmt: skip

# A picture is a medium ("a photo of a cat") or a thing in the scene ("a photo on the wall").
PICTURES = words("painting picture photo photograph drawing poster portrait camera print artwork art sketch")
STYLE = words("""
    image illustration render rendering photography shot closeup close-up view scene style masterpiece
    quality resolution detail focus bokeh blur lighting illumination sunlight moonlight daylight sunshine glow
    shadow shading shade reflection contrast composition palette color colour tone hue texture pattern lens
    aperture exposure angle perspective depth grain film vignette hdr uhd hd dslr raw cgi cg anime manga
    cartoon comic watercolor watercolour gouache acrylic lineart monochrome greyscale grayscale realism
    surrealism fantasy cyberpunk steampunk sci-fi artstation deviantart pixiv octane unreal wallpaper highres
    absurdres lowres solo viewer watermark signature text nsfw sfw score source rating aesthetic vibe
    brushstroke brushwork stroke ray flare highlight backlighting backlight macro panorama screenshot theme
    silhouette profile pose expression gaze smile grin blush frown look ghibli pixar disney kodak fujifilm
    canon nikon sony leica portra design motif finish accent
""")
POSITIONS = words("""
    top bottom side left right front back rear middle center centre edge corner end foreground background
    backdrop distance horizon surface inside outside interior exterior midst direction position place spot
    area space part half rest way north south east west row surrounding setting environment
""")
TIMES = words("""
    day night morning evening afternoon noon midnight dawn dusk twilight sunset sunrise time hour minute
    moment week weekend year century era season spring summer autumn fall winter daytime nighttime future past
    today birthday holiday christmas halloween vacation
""")
ABSTRACT = words("""
    air atmosphere mood ambiance feeling sense emotion love joy fun peace comfort beauty charm grace warmth
    heat cold strength power energy speed motion action life death nature world wonder magic dream idea
    thought memory story tale history culture knowledge skill talent progress success effort help support care
    attention tension attempt order use purpose need touch taste flavor scent smell aroma sound noise music
    song melody tune rhythm voice speech conversation language name news game match sport soccer tennis
    baseball golf hockey chess yoga exercise workout race marathon trick jump ride walk run stroll hike trip
    journey adventure flight dance nap sleep break turn step move bite sip swing catch throw serve massage
    work job task project homework business lesson class course lecture exam test research experiment
    meeting presentation interview event party wedding ceremony celebration festival concert show performance
    contest battle fight war movie video call selfie routine technique recipe problem challenge goal plan
    shape size form type kind sort number amount thing stuff object item feature element addition testament
    symbol symphony appeal style fashion decor artistry luxury mystery drama chaos harmony balance weight
    height length width scale level condition state breeze wind weather traffic safety display example
    appearance effect impact thirst hunger hope fear awe delight pleasure interest value health age
""")
ABSTRACT_ENDINGS = (
    "ness",
    "ity",
    "ism",
    "tion",
    "sion",
    "ance",
    "ence",
    "ment",
    "ship",
    "hood",
    "ogy",
    "phy",
)
CONCRETE_DESPITE_ENDING = words("""
    harness witness city vanity station decoration vegetation television mansion carnation lotion potion
    formation intersection constellation explosion ambulance appliance entrance lance fence instrument
    ornament monument pavement garment cement equipment apartment basement condiment parchment arrangement
    compartment ship spaceship airship battleship starship warship hood trophy prism
""")

# Concepts only with an attribute: "a snowy forest" and "blue eyes", but not "in a park" or "its tail".
SETTINGS = words("""
    room kitchen bathroom bedroom restroom classroom office studio lobby hallway library museum laboratory lab
    gym cafe restaurant store shop market mall school hospital hotel airport stadium zoo farm home city town
    village street park garden yard backyard field meadow pasture forest jungle desert beach countryside
    landscape scenery cityscape skyline wilderness terrain outdoors court
""")
BODY_PARTS = words("""
    head face hair eye ear nose mouth lip tooth tongue cheek chin neck shoulder arm hand finger chest breast
    waist hip lap leg knee thigh foot toe body skin muscle tail paw belly stomach navel
""")

# "A pair of boots" and "a bar of soap" are one thing each, named by the second noun.
PORTIONS = words("""
    pair couple group bunch bouquet herd flock pack swarm crowd team family set collection assortment variety
    array selection series lot pile stack heap mound cluster bundle batch row line piece slice bar block
    chunk lump loaf sheet strip roll stick ball wedge scoop drop patch body expanse layer bit work dozen
    hundred thousand handful plenty number amount kind type sort mix string field bed head pool trio
""")
# So is "a can of soda", unless the can has a colour or a material of its own.
CONTAINERS = words("tube can bottle jar carton bag box cup mug glass bowl plate tray pot basket bucket tub")

# Of two nouns that could be doing something, these are preferred.
ANIMATE = words("""
    man woman person child boy girl kid baby toddler lady guy gentleman couple family friend mother father
    teenager adult male female someone player surfer skier rider skateboarder snowboarder worker chef farmer
    doctor artist musician student teacher soldier officer knight wizard witch warrior king queen princess
    prince pirate astronaut robot elf dog puppy cat kitten horse cow sheep goat pig bird bear elephant giraffe
    zebra monkey lion tiger fox wolf rabbit mouse squirrel deer duck goose owl eagle frog dragon animal
""")

# Words of style that would pass for things one by one.
STYLE_PHRASES = phrases("""
    depth of field, field of view, point of view, rule of thirds, full body, upper body, lower body,
    half body, unreal engine, golden hour, blue hour, golden ratio, oil on canvas, ink on paper, pen and ink,
    gouache and ink, watercolor and ink, ink wash, line work, bird 's eye, fish eye, ray tracing, god rays,
    close up, studio ghibli, each other, one another, side by side, award winning, eye contact, eye level,
    at camera, at the camera, into the camera, facing the camera, for the camera
""")
