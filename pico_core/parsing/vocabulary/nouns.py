"""Nouns that are no concepts, or not always. All are in the singular."""

from . import phrases, words

IRREGULAR_PLURALS = {
    "men": "man", "women": "woman", "children": "child", "people": "person", "mice": "mouse",
    "geese": "goose", "feet": "foot", "teeth": "tooth", "oxen": "ox", "cacti": "cactus", "cattle": "cattle",
    "knives": "knife", "leaves": "leaf", "wolves": "wolf", "shelves": "shelf", "loaves": "loaf",
    "scarves": "scarf", "calves": "calf", "elves": "elf", "halves": "half", "skis": "ski", "taxis": "taxi",
}  # fmt: skip

# A picture is a medium ("a photo of a cat") or a thing in the scene ("a photo on the wall").
PICTURES = words("""
    painting picture photo photograph drawing poster portrait camera print artwork art sketch logo icon
    sticker
""")
MEDIA = PICTURES | words("image illustration render rendering photography shot closeup close-up view")
STYLE = (MEDIA - PICTURES) | words("""
    scene style masterpiece quality resolution detail focus bokeh blur lighting illumination sunlight
    moonlight daylight sunshine glow shadow shading shade reflection contrast composition palette color
    colour tone hue texture pattern lens aperture exposure angle perspective depth grain film vignette hdr
    uhd hd dslr raw cgi cg anime manga cartoon comic watercolor watercolour gouache acrylic lineart
    monochrome greyscale grayscale realism surrealism fantasy cyberpunk steampunk sci-fi artstation
    deviantart pixiv octane unreal wallpaper highres absurdres lowres solo viewer watermark signature text
    nsfw sfw score source rating aesthetic vibe brushstroke brushwork stroke ray flare highlight
    backlighting backlight macro panorama screenshot theme silhouette profile pose expression gaze smile
    grin blush frown look ghibli pixar disney kodak fujifilm canon nikon sony leica portra design motif
    finish accent anatomy proportion starlight candlelight lamplight firelight glare gleam shimmer sparkle
    sheen shine gradient saturation symmetry framing zoom diffraction vray lowpoly vista minimalism noir
    subject masterwork vector archviz chibi kawaii outline editorial vogue artifact makeup pore anthro
    die-cut snapshot font typography minimalist lineless overcast format caustics smirk pout wink storybook
    digest back-to-back crosshatching hatching halftone aberration occlusion scattering dof spotlight
""")
POSITIONS = words("""
    top bottom side left right front back rear middle center centre edge corner end foreground background
    backdrop distance horizon surface inside outside interior exterior midst direction position place spot
    area space part half rest way north south east west row surrounding setting environment
""")
TIMES = words("""
    day night morning evening afternoon noon midnight dawn dusk twilight sunset sunrise time hour minute
    moment week weekend year century era season spring summer autumn fall winter daytime nighttime future
    past today birthday holiday christmas halloween vacation
""")
ABSTRACT = words("""
    air atmosphere mood ambiance feeling sense emotion love joy fun peace comfort beauty charm grace warmth
    heat cold strength power energy speed motion action life death nature world wonder magic dream idea
    thought memory story tale history culture knowledge skill talent progress success effort help support
    care attention tension attempt order use purpose need touch taste flavor scent smell aroma sound noise
    music song melody tune rhythm voice speech conversation language name news game match sport soccer
    tennis baseball golf hockey chess yoga exercise workout race marathon trick jump ride walk run stroll
    hike trip journey adventure flight dance nap sleep break turn step move bite sip swing catch throw serve
    massage work job task project homework business lesson class course lecture exam test research
    experiment meeting presentation interview event party wedding ceremony celebration festival concert show
    performance contest battle fight war movie video call selfie routine technique recipe problem challenge
    goal plan shape size form type kind sort number amount thing stuff object item feature element addition
    testament symbol symphony appeal style fashion decor artistry luxury mystery drama chaos harmony balance
    weight height length width scale level condition state breeze wind weather traffic safety display
    example appearance effect impact thirst hunger hope fear awe delight pleasure interest value health age
    hint danger mind ease cry glamour whimsy spell footstep mile math purchase country spirit soul wisdom
    freedom faith pride courage anger rage sorrow grief passion desire laughter leisure trouble surprise
    secret truth reason result chance choice change risk reward honor glory victory triumph practice study
    theory science technology industry economy advice opinion question answer topic matter issue lyric poem
    poetry essay report debate chat gossip joke prayer worship ritual custom habit hobby career role duty
    service travel tour visit pace process method approach finale opera ballet comedy shelter privacy relief
    refuge flair allure splendor grandeur bliss calm silence echo whisper roar hum buzz splendour feat stunt
    tribute homage reminder contrast blend mixture rest seating storage access entertainment extent total
    variety glimpse sight spectacle marvel treat delicacy feast favorite miracle essence aura nostalgia
    melancholy mischief fortune wealth basic detail deal price cost money profit budget data code software
    internet email website architecture media command limit karaoke poker rugby review option scheme
    workspace ache adrenaline aerobics gymnastic appraisal approval arrival comparison damage decay defense
    dynamic embrace escape favor fetch finding finesse force fundraiser fury geometry goodbye greeting hate
    hello hopscotch hunt insight laugh luck meaning mistake nerve o'clock podcast point portion rally
    rebirth release renewal respite return rush sale search self start strategy stress surgery talk
    tug-of-war unison vice win wish wild breath message march drive pass play checking blast
""")
ABSTRACT_ENDINGS = tuple(words("ness ity ism tion sion ance ence ment ship hood ogy phy tude"))
CONCRETE_DESPITE_ENDING = words("""
    harness witness city vanity station decoration vegetation television mansion carnation lotion potion
    formation intersection constellation explosion ambulance appliance entrance lance fence instrument
    ornament monument pavement garment cement equipment apartment basement condiment parchment arrangement
    compartment document ship spaceship airship battleship starship warship hood trophy prism audience
    pigment ointment embellishment
""")

# Words of style that can also be part of a thing: "a glass shade", "a dress with a blue pattern".
ALSO_PARTS = words("accent pattern design shade text highlight lens motif")
PAINTS = words("oil digital ink pencil charcoal matte concept")
GROUNDS = words("background foreground backdrop atmosphere mood air world scheme")

# Concepts only with an attribute: "a snowy forest" and "blue eyes", but not "in a park" or "its tail".
SETTINGS = words("""
    room kitchen bathroom bedroom restroom classroom office studio lobby hallway library museum laboratory
    lab gym cafe restaurant store shop market mall school hospital hotel airport stadium zoo farm home city
    town village street park garden yard backyard field meadow pasture forest jungle desert beach
    countryside landscape scenery cityscape skyline wilderness terrain outdoors court lot site ballroom
    foyer workshop factory warehouse theater theatre arena playground plaza downtown neighborhood savanna
    woods resort nursery gallery basement skatepark intersection attic auditorium campus clinic cellar
    garage habitat showroom spa sunroom universe kingdom
""")
BODY_PARTS = words("""
    head face hair eye ear nose mouth lip tooth tongue cheek chin neck shoulder arm hand finger chest breast
    waist hip lap leg knee thigh foot toe body skin muscle tail paw belly stomach navel
""")

# "A pair of boots" and "a bar of soap" are one thing each, named by the second noun.
PORTIONS = words("""
    pair couple group bunch bouquet herd flock pack swarm crowd team family set collection assortment
    variety array selection series lot pile stack heap mound cluster bundle batch row line piece slice bar
    block chunk lump loaf sheet strip roll stick ball wedge scoop drop patch body expanse layer bit work
    dozen hundred thousand handful plenty number amount kind type sort mix string field bed head pool trio
""")
# So is "a can of soda", unless the can has a colour or a material of its own.
CONTAINERS = words("tube can bottle jar carton bag box cup mug glass bowl plate tray pot basket bucket tub")

# Of two nouns that could be doing something, these are preferred.
ANIMATE = words("""
    man woman person child boy girl kid baby toddler lady guy gentleman couple family friend mother father
    teenager adult male female someone player surfer skier rider skateboarder snowboarder worker chef farmer
    doctor artist musician student teacher soldier officer knight wizard witch warrior king queen princess
    prince pirate astronaut robot elf dog puppy cat kitten horse cow sheep goat pig bird bear elephant
    giraffe zebra monkey lion tiger fox wolf rabbit mouse squirrel deer duck goose owl eagle frog dragon
    animal nurse scientist dancer singer driver owner athlete cyclist photographer samurai ninja cowboy
    mermaid fairy angel demon ghost alien monster mage dwarf orc goblin nun monk bride groom grandmother
    grandfather sister brother pony snake turtle panda penguin parrot chicken camel shark dolphin whale
    dinosaur raccoon otter corgi
""")

# Words of style that would pass for things one by one.
STYLE_PHRASES = phrases("""
    depth of field, field of view, point of view, rule of thirds, full body, upper body, lower body,
    half body, unreal engine, golden hour, blue hour, golden ratio, oil on canvas, ink on paper,
    pen and ink, gouache and ink, watercolor and ink, ink wash, line work, bird 's eye, fish eye,
    ray tracing, god rays, close up, studio ghibli, side by side, award winning, eye contact, eye level,
    at camera, at the camera, into the camera, facing the camera, for the camera, for a picture,
    for a photo, taking a picture, taking a photo, taking pictures, taking photos, low poly,
    national geographic, very awa, cel shading, tilt shift, still life, art nouveau, art deco, ukiyo-e,
    pixel art, film noir, made in blender, blender render
""")
