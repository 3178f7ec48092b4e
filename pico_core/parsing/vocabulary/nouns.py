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
    art artwork camera drawing icon logo painting photo photograph picture portrait poster print sketch
    sticker
""")
MEDIA = PICTURES | words("image illustration render rendering photography shot closeup close-up view")
STYLE = (MEDIA - PICTURES) | words("""
    aberration absurdres accent acrylic aesthetic anatomy angle anime anthro aperture archviz artifact
    artstation back-to-back backlight backlighting blur blush bokeh brushstroke brushwork candlelight canon
    cartoon caustics cg cgi chibi color colour comic composition contrast crosshatching cyberpunk daylight
    depth design detail deviantart die-cut diffraction digest disney dof dslr editorial exposure expression
    fantasy film finish firelight flare focus font format framing frown fujifilm gaze ghibli glare gleam
    glow gouache gradient grain grayscale greyscale grin halftone hatching hd hdr highlight highres hue
    illumination kawaii kodak lamplight leica lens lighting lineart lineless look lowpoly lowres macro
    makeup manga masterpiece masterwork minimalism minimalist monochrome moonlight motif nikon noir nsfw
    occlusion octane outline overcast palette panorama pattern perspective pixar pixiv pore portra pose pout
    profile proportion quality rating raw ray realism reflection resolution saturation scattering scene
    sci-fi score screenshot sfw shade shading shadow sheen shimmer shine signature silhouette smile smirk
    snapshot solo sony source sparkle spotlight starlight steampunk storybook stroke style subject sunlight
    sunshine surrealism symmetry text texture theme tone typography uhd unreal vector vibe viewer vignette
    vista vogue vray wallpaper watercolor watercolour watermark wink zoom
""")
POSITIONS = words("""
    area back backdrop background bottom center centre corner direction distance east edge end environment
    exterior foreground front half horizon inside interior left middle midst north outside part place
    position rear rest right row setting side south space spot surface surrounding top way west
""")
HEADINGS = words("back east front inside left north outside right south west")
TIMES = words("""
    afternoon autumn birthday century christmas dawn day daytime dusk era evening fall future halloween
    holiday hour midnight minute moment morning night nighttime noon past season spring summer sunrise
    sunset time today twilight vacation week weekend winter year
""")
ABSTRACT = words("""
    access ache action addition adrenaline adventure advice aerobics age air allure ambiance amount anger
    answer appeal appearance appraisal approach approval architecture aroma arrival artistry atmosphere
    attempt attention aura awe balance ballet baseball basic battle beauty bite blast blend bliss break
    breath breeze budget business buzz call calm care career catch celebration ceremony challenge chance
    change chaos charm chat checking chess choice class code cold comedy comfort command comparison concert
    condition contest contrast conversation cost country courage course cry culture custom damage dance
    danger data deal death debate decay decor defense delicacy delight desire detail display drama dream
    drive duty dynamic ease echo economy effect effort element email embrace emotion energy entertainment
    escape essay essence event exam example exercise experiment extent faith fashion favor favorite fear
    feast feat feature feeling festival fetch fight finale finding finesse flair flavor flight footstep
    force form fortune freedom fun fundraiser fury game geometry glamour glimpse glory goal golf goodbye
    gossip grace grandeur greeting grief gymnastic habit harmony hate health heat height hello help hike
    hint history hobby hockey homage homework honor hope hopscotch hum hunger hunt idea impact industry
    insight interest internet interview issue item job joke journey joy jump karaoke kind knowledge language
    laugh laughter lecture leisure length lesson level life limit love luck luxury lyric magic marathon
    march marvel massage match math matter meaning media meeting melancholy melody memory message method
    mile mind miracle mischief mistake mixture mood motion move movie music mystery name nap nature need
    nerve news noise nostalgia number o'clock object opera opinion option order pace party pass passion
    peace performance plan play pleasure podcast poem poetry point poker portion power practice prayer
    presentation price pride privacy problem process profit progress project purchase purpose question race
    rage rally reason rebirth recipe refuge release relief reminder renewal report research respite rest
    result return review reward rhythm ride risk ritual roar role routine rugby run rush safety sale scale
    scent scheme science search seating secret self selfie sense serve service shape show sight silence sip
    size skill sleep smell soccer software song sorrow sort soul sound spectacle speech speed spell splendor
    splendour sport start state step storage story strategy strength stress stroll study stuff stunt style
    success support surgery surprise symbol symphony tale talent talk task taste technique technology tennis
    tension test testament theory thing thirst thought throw topic total touch tour traffic travel tribute
    trick trip triumph trouble truth tug-of-war tune turn type unison use value variety vice victory video
    visit voice walk war warmth wealth weather website wedding weight whimsy whisper width wild win wind
    wisdom wish wonder work workout workspace world worship yoga
""")
ABSTRACT_ENDINGS = tuple(words("ness ity ism tion sion ance ence ment ship hood ogy phy tude"))
CONCRETE_DESPITE_ENDING = words("""
    airship ambulance apartment appliance arrangement audience basement battleship carnation cement city
    compartment condiment constellation decoration document embellishment entrance equipment explosion fence
    formation garment harness hood instrument intersection lance lotion mansion monument ointment ornament
    parchment pavement pigment potion prism ship spaceship starship station television trophy vanity
    vegetation warship witness
""")

# Words of style that can also be part of a thing: "a glass shade", "a dress with a blue pattern".
ALSO_PARTS = words("accent pattern design shade text highlight lens motif")
PAINTS = words("oil digital ink pencil charcoal matte concept")
GROUNDS = words("background foreground backdrop atmosphere mood air world scheme")

# Concepts only with an attribute: "a snowy forest" and "blue eyes", but not "in a park" or "its tail".
SETTINGS = words("""
    airport arena attic auditorium backyard ballroom basement bathroom beach bedroom cafe campus cellar city
    cityscape classroom clinic countryside court desert downtown factory farm field forest foyer gallery
    garage garden gym habitat hallway home hospital hotel intersection jungle kingdom kitchen lab laboratory
    landscape library lobby lot mall market meadow museum neighborhood nursery office outdoors park pasture
    playground plaza resort restaurant restroom room savanna scenery school shop showroom site skatepark
    skyline spa stadium store street studio sunroom terrain theater theatre town universe village warehouse
    wilderness woods workshop yard zoo
""")
BODY_PARTS = words("""
    arm belly body breast cheek chest chin ear eye face finger foot hair hand head hip knee lap leg lip
    mouth muscle navel neck nose paw shoulder skin stomach tail thigh toe tongue tooth waist
""")

# "A pair of boots" and "a bar of soap" are one thing each, named by the second noun.
PORTIONS = words("""
    amount array assortment ball bar batch bed bit block body bouquet bunch bundle chunk cluster collection
    couple crowd dozen drop expanse family field flock group handful head heap herd hundred kind layer line
    loaf lot lump mix mound number pack pair patch piece pile plenty pool roll row scoop selection series
    set sheet slice sort stack stick string strip swarm team thousand trio type variety wedge work
""")
# So is "a can of soda", unless the can has a colour or a material of its own.
CONTAINERS = words("tube can bottle jar carton bag box cup mug glass bowl plate tray pot basket bucket tub")

# Of two nouns that could be doing something, these are preferred.
ANIMATE = words("""
    adult alien angel animal artist astronaut athlete baby bear bird boy bride brother camel cat chef
    chicken child corgi couple cow cowboy cyclist dancer deer demon dinosaur doctor dog dolphin dragon
    driver duck dwarf eagle elephant elf fairy family farmer father female fox friend frog gentleman ghost
    giraffe girl goat goblin goose grandfather grandmother groom guy horse kid king kitten knight lady lion
    mage male man mermaid monk monkey monster mother mouse musician ninja nun nurse officer orc otter owl
    owner panda parrot penguin person photographer pig pirate player pony prince princess puppy queen rabbit
    raccoon rider robot samurai scientist shark sheep singer sister skateboarder skier snake snowboarder
    soldier someone squirrel student surfer teacher teenager tiger toddler turtle warrior whale witch wizard
    wolf woman worker zebra
""")

# Words of style that would pass for things one by one.
STYLE_PHRASES = phrases("""
    art deco, art nouveau, at camera, at the camera, award winning, bird 's eye, blender render, blue hour,
    cel shading, close up, cowboy shot, depth of field, eye contact, eye level, facing the camera,
    field of view, film noir, fish eye, for a photo, for a picture, for the camera, full body, god rays,
    golden hour, golden ratio, gouache and ink, half body, ink on paper, ink wash, into the camera,
    line work, low poly, lower body, made in blender, national geographic, oil on canvas, pen and ink,
    pixel art, point of view, ray tracing, rule of thirds, side by side, still life, studio ghibli,
    taking a photo, taking a picture, taking photos, taking pictures, tilt shift, ukiyo-e, unreal engine,
    upper body, very awa, watercolor and ink
""")

# Other things stand on these or in front of them.
SURFACES = words("""
    carpet ceiling cloud counter countertop desk floor fog grass ground hill lake lawn mist mountain ocean
    river road rug sand sea sidewalk sky snow table tablecloth wall water wave
""")
# These lie on a person or an animal, as body parts do.
WORN = words("""
    apron armor armour beanie beard belt bikini blazer blouse bodysuit boot bowtie bracelet braid cap cape
    cardigan choker cloak coat collar corset crown dress earring feather fur glasses glove goggle gown
    hairband hat headband heel helmet hood hoodie horn jacket jean jersey kimono legging leotard mane mask
    mustache necklace necktie outfit overall pant pantyhose ponytail raincoat ribbon robe sandal scarf shirt
    shoe short skirt sleeve sneaker sock stocking suit sunglasses sweater swimsuit t-shirt thighhigh tie top
    trouser tuxedo twintail uniform vest wing
""")
