"""The groups of Petrichor's features.

Most are crossed with the `stage`, which says how soon the next harvest comes, or with the coarser `outlook`.
An amount is a number of points, in quarters of the box's richest prize. An axis for a lead has a tie in
its middle.
"""

from bee_envs.engine import FeatureSet
from bee_envs.games.petrichor.actions import CELLS, WEATHERS
from bee_envs.games.petrichor.features.gains import GAINS
from bee_envs.games.petrichor.features.moment import OUTLOOKS, PACES, STAGES
from bee_envs.games.petrichor.state import CLEAN_UP, CROP_NAMES, EFFECTS, HONEY_CROPS, PARTS

RIPE, SPROUTING, ALMOST_SPROUTING, BARE = range(4)
#: A weather is out by two markers or by one, tied for a rival or the viewer to decide, or in by one or two.
STANDINGS = 6
ROUNDS = 4
CROPS = len(CROP_NAMES)
SOLO_LEADS = 13
#: An action cannot be taken, needs a wild pair, or can be paid as it is. A rival's cards count as matching.
BARRED, WILD, PAYABLE = range(3)

FEATURES = FeatureSet(most_active=8 * CELLS + 80)
CLOCK = FEATURES.group("clock", rounds_left=ROUNDS + 2, pace=PACES, waiting=2, is_first=2)
DICE = FEATURES.group("dice", steps=10, dice_off=4, is_last=2, pace=PACES)
STEP = FEATURES.group("step", phase=CLEAN_UP + 1, part=len(PARTS) + 1, waiting=2)
EFFECT = FEATURES.group("effect", effect=len(EFFECTS), waiting=2, is_voting=2, outlook=OUTLOOKS)
LIFTING = FEATURES.group("lifting_for", crop=CROPS, wanted=4)
SOLO_LEAD = FEATURES.group("lead_over_neutral", outlook=OUTLOOKS, lead=SOLO_LEADS)
# The field. `fallen` counts every cloud as fallen, and `coming` only those that this round's weather empties.
FALLEN = FEATURES.group("fallen", outlook=OUTLOOKS, crop=CROPS, own=6, others=6)
COMING = FEATURES.group("coming", is_near=2, crop=CROPS, own=5, others=5)
FALLEN_LEAD = FEATURES.group("fallen_lead", stage=STAGES, drops_short=4, pollen_short=2, ripeness=4)
COMING_LEAD = FEATURES.group("coming_lead", stage=STAGES, drops_short=3, will_ripen=2)
OWN_POINTS = FEATURES.group("own_points", is_solo=2, outlook=OUTLOOKS, drops_short=4, ripeness=2)
HARVEST_LEAD = FEATURES.group("harvest_lead", steps=8, pace=PACES, waiting=2, is_ahead=2)
CLOUD = FEATURES.group("cloud", stage=STAGES, own=5, others=5, thunder=2)
CLOUD_LEAD = FEATURES.group("cloud_lead", stage=STAGES, has_own=2, has_others=2, thunder=2, falls=2)
DROPS = FEATURES.group("drops", is_rival=2, outlook=OUTLOOKS, supply=8, clouds=4)
ANTS = FEATURES.group("ants", is_rival=2, outlook=OUTLOOKS, cells=3, can_move=2)
# What one more action would bring.
GAIN = FEATURES.group("gain", is_rival=2, action=GAINS, means=3, outlook=OUTLOOKS, waiting=2)
BEST_GAIN = FEATURES.group("best_gain", is_rival=2, stage=STAGES, waiting=2, cards=4)
PAID_GAIN = FEATURES.group("gain_being_paid_for", action=GAINS, outlook=OUTLOOKS)
# The vote.
VOTES = FEATURES.group("votes", is_last=2, pace=PACES, standing=STANDINGS, lead=7, contested=2)
WEATHER = FEATURES.group("weather", weather=WEATHERS, standing=STANDINGS, outlook=OUTLOOKS)
WEATHER_LEAD = FEATURES.group("weather_lead", weather=WEATHERS, standing=STANDINGS, is_near=2, is_soon=2)
BALLOT = FEATURES.group("ballot", is_last=2, is_soon=2, standing=STANDINGS, lead=5)
WINS = FEATURES.group("voting_wins", is_rival=2, rounds_left=ROUNDS, wins=10)
WINS_LEAD = FEATURES.group("coming_wins_lead", is_last=2, pace=PACES, waiting=2)
# Cards.
HANDS = FEATURES.group("hands", is_last=2, waiting=2, own=12, fewest_of_others=12)
CARDS = FEATURES.group("cards", is_rival=2, rounds_left=3, is_open=2, has_turn=2, cards=13)
HELD = FEATURES.group("held", outlook=OUTLOOKS, weather=WEATHERS, cards=4, has_cloud=2)
# Tokens and the Bee.
WHEAT = FEATURES.group("wheat", outlook=OUTLOOKS, lead=5, lead_after_harvest=5)
HONEY = FEATURES.group("honey", rounds_left=3, pace=PACES, waiting=2, lead_after_harvest=11)
HONEY_NEAR = FEATURES.group("honey_beside_bee", is_last=2, waiting=2, honey=3, lead=9)
FORECASTS = FEATURES.group("forecast_18", is_rival=2, rounds_left=ROUNDS)
POLLEN = FEATURES.group("pollen", is_rival=2, rounds_left=ROUNDS, pollen=5, can_fly=2)
POLLEN_PRIZE = FEATURES.group("prize_by_pollen_held", is_rival=2, stage=STAGES, pollen=5)
DORMANT = FEATURES.group("prize_by_dormant_pollen", outlook=OUTLOOKS, waiting=2, beside_bee=4, anywhere=4)
BEE_MOVE = FEATURES.group("bee_move", is_flight=2, pollen_held=3, dormant=3, honey=3)
GERMINATED = FEATURES.group("germinated", crop=len(HONEY_CROPS), pollen=5, is_last=2, drops_lead=5)
