"""The action ids of Petrichor, in blocks. A cell is `row * 4 + column`.

weather                 frost, sun, wind, rain      begin that action
BEE_STEP ... DONE       bee step, ant, pass, done   the rest of the menu
PAY + pairs             pay one pair
CARD + weather          card sun
TILE + cell             tile 1,2
ANT_AT + cell           ant at 1,2
COLOUR + k              colour +1                   counted clockwise from the deciding seat
PLACE + drops - 1       place 2 drops
VOTE_FOR + weather      vote wind
DIE + steps - 1         die 3
SELECT + weather        select rain
"""

from bee_envs.engine import Action

WEATHER_NAMES = ("frost", "sun", "wind", "rain")
WEATHERS = len(WEATHER_NAMES)
SIDE = 4
CELLS = SIDE * SIDE
CELL_NAMES = tuple(f"{row},{column}" for row in range(SIDE) for column in range(SIDE))
MAX_SEATS = 5
MAX_SPEND = 4
MAX_FACE = 8

MENU_NAMES = (
    *WEATHER_NAMES,
    *("bee step", "bee flight", "bees power", "forecast 17", "forecast 18", "ant", "pass", "done"),
)
FROST, SUN, WIND, RAIN = range(WEATHERS)
BEE_STEP, BEE_FLIGHT, BEES_POWER, FORECAST_17, FORECAST_18, ANT, PASS, DONE = range(WEATHERS, len(MENU_NAMES))
PAY = DONE + 1
CARD = PAY + 3
TILE = CARD + WEATHERS
ANT_AT = TILE + CELLS
COLOUR = ANT_AT + CELLS
COLLECT_POLLEN = COLOUR + MAX_SEATS
COLLECT_HONEY = COLLECT_POLLEN + 1
PLACE = COLLECT_HONEY + 1
VOTE_FOR = PLACE + MAX_SPEND
DIE = VOTE_FOR + WEATHERS
SELECT = DIE + MAX_FACE
ACTION_COUNT = SELECT + WEATHERS

ACTIONS = (
    *(Action(name, name.replace(" ", "_")) for name in MENU_NAMES),
    Action("pay no pair", "pay"),
    Action("pay one pair", "wild"),
    Action("pay two pairs", "wild"),
    *(Action(f"card {weather}", "card") for weather in WEATHER_NAMES),
    *(Action(f"tile {cell}", "tile") for cell in CELL_NAMES),
    *(Action(f"ant at {cell}", "tile") for cell in CELL_NAMES),
    *(Action(f"colour +{k}", "colour") for k in range(MAX_SEATS)),
    Action("collect pollen", "collect_pollen"),
    Action("collect honey", "collect_honey"),
    *(Action(f"place {n} drop{'s' * (n > 1)}", "place_drops") for n in range(1, MAX_SPEND + 1)),
    *(Action(f"vote {weather}", "vote") for weather in WEATHER_NAMES),
    *(Action(f"die {steps}", "die") for steps in range(1, MAX_FACE + 1)),
    *(Action(f"select {weather}", "select") for weather in WEATHER_NAMES),
)
