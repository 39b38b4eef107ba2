"""What happens in Pollen, in a player's words."""

from collections import Counter

from bee_envs.engine import Call, Narrator, Story, Watch, award, counted, each_bit, listed, seat_name
from bee_envs.games.pollen import actions, board, cards, rules, scoring
from bee_envs.games.pollen.actions import COLUMNS, MAX_DEPTH, MOVE
from bee_envs.games.pollen.cards import card_of, face_of, is_out, species_of
from bee_envs.games.pollen.state import (
    ACTING,
    FLOWERS,
    GIVING,
    SPECIES,
    PollenRules,
    PollenState,
    Seat,
)

NARRATOR = Narrator(round_of=lambda state, settings: state.first_player + 1)


def slot_place(owner: int, slot: int) -> str:
    return f"slot-{owner}-{slot // MAX_DEPTH}-{slot % MAX_DEPTH}"


def _card(card: int) -> str:
    face = face_of(card)
    return f"a {SPECIES[species_of(card)]} {'Move card' if face == MOVE else face}"


def _flower(story: Story, column: int) -> str:
    return f"the {story.config.components.flowers[column]}"


def _slot(story: Story, slot: int) -> str:
    return f"{_flower(story, slot // MAX_DEPTH)} (slot {slot // MAX_DEPTH},{slot % MAX_DEPTH})"


def _side(state: PollenState, owner: int) -> str:
    return "their own side" if owner == state.player else f"{seat_name(owner)}'s side"


@NARRATOR.watch(rules.decide)
def _decide(story: Story, state: PollenState, _: PollenRules, action: int) -> None:
    who, places = seat_name(state.player), [f"seat-{state.player}"]
    if state.phase == GIVING:
        card = (
            _card(card_of(state.player, action - actions.GIVE)) if story.may_know(state.player) else "a card"
        )
        story.tell("give", f"{who} gives {card} to {seat_name(1 - state.player)}.", places)
    elif actions.REVEAL <= action < actions.GIVE:
        story.tell("reveal", f"{who} turns up a face-down card.")
    elif action == actions.PASS:
        story.tell("pass", f"{who} holds only foreign cards that cannot be played, and passes.", places)
    elif action == actions.SHOW_HAND:
        hand = state.seats[state.player].hand
        shown = listed(_card(card) for card, count in enumerate(hand) for _ in range(count))
        story.tell("pass", f"{who} can play nothing, shows the hand ({shown}) and is out.", places)


@NARRATOR.watch(rules.place)
def _place(story: Story, state: PollenState, seat: Seat, action: int) -> Watch:
    call = yield
    (laid,) = call.calls(board.lay_card)
    _, owner, slot, card, _, face_down = laid.args
    name = _card(card) if not face_down or story.may_know(state.player) else "a card"
    where = f"{'face down ' if face_down else ''}at {_slot(story, slot)}, on {_side(state, owner)}"
    story.tell("place", f"{seat_name(state.player)} places {name} {where}.", [slot_place(owner, slot)])


@NARRATOR.watch(rules.move)
def _move(story: Story, state: PollenState, _: PollenRules, seat: Seat, action: int) -> None:
    is_far, step = divmod(action - actions.MOVE_NEAR, len(actions.STEPS))
    owner, (origin, target) = state.player ^ is_far, actions.STEPS[step]
    if target in each_bit(board.occupied(state.seats[owner].side)):
        deed = f"swaps the cards at {_slot(story, origin)} and {_slot(story, target)}"
    else:
        deed = f"moves a card from {_slot(story, origin)} to {_slot(story, target)}"
    places = [slot_place(owner, origin), slot_place(owner, target)]
    story.tell("move", f"{seat_name(state.player)} {deed}, on {_side(state, owner)}.", places)


@NARRATOR.watch(cards.discard)
def _discard(story: Story, seat: Seat, card: int) -> None:
    player = story.state.player
    verb = "discards" if story.state.phase == ACTING else "spends"
    story.tell("discard", f"{seat_name(player)} {verb} {_card(card)}.", [f"seat-{player}"])


@NARRATOR.watch(board.turn_up)
def _turn_up(story: Story, state: PollenState, owner: int, slots: int) -> None:
    for slot in each_bit(slots):
        card = _card(state.seats[owner].side.cards[slot])
        text = f"{seat_name(owner)}'s face-down card at {_slot(story, slot)} is {card}."
        story.tell("turn_up", text, [slot_place(owner, slot)])


@NARRATOR.watch(cards.refill_hand)
def _refill(story: Story, seat: Seat, _: PollenRules) -> Watch:
    if story.state.phase == GIVING:
        return  # a deal, which `_deal_hands` tells
    call = yield
    player = story.state.player
    if drawn := [added.args[1] for added in call.calls(cards.add_to_hand)]:
        what = listed(map(_card, sorted(drawn))) if story.may_know(player) else counted(len(drawn), "card")
        story.tell("draw", f"{seat_name(player)} draws {what}.")
    if is_out(seat):
        is_first = player == story.state.first_player
        after = f"{seat_name(1 - player)} has one last turn" if is_first else "the round ends"
        story.tell("out", f"{seat_name(player)} has no card left to play, so {after}.")


@NARRATOR.watch(rules.deal_round)
def _deal_round(story: Story, state: PollenState, _: PollenRules) -> None:
    text = f"Round {state.first_player + 1} begins on an empty board, with {seat_name(state.player)} first."
    story.tell("round", text)


@NARRATOR.watch(rules.deal_hands)
def _deal_hands(story: Story, state: PollenState, settings: PollenRules) -> None:
    decks = "Both decks take in their gifts and are" if settings.gift_count else "Both decks are"
    story.tell("deal", f"{decks} shuffled, and each player draws a hand.")


@NARRATOR.watch(scoring.count_leads)
def _show_everything(story: Story, state: PollenState, *_: object) -> None:
    """The round's cards have just been turned up."""
    number, objectives = state.first_player + 1, [list(each_bit(seat.objective)) for seat in state.seats]
    teams = f"{seat_name(0)} has the Bees (B), and {seat_name(1)} the Bumblebees (U)"
    text = f"Round {number} is scored, with every card face up. {teams}."
    story.stop(f"Scoring of round {number}", text, objectives=objectives)
    for player, columns in enumerate(objectives):
        if columns:
            text = f"{seat_name(player)}'s objective is {listed(_flower(story, c) for c in columns)}."
            story.tell("objective", text, [f"flower-{column}" for column in columns])


def _totals(state: PollenState, column: int) -> tuple[Counter[int], Counter[int]]:
    """Each species' insects, and its cards, in a column."""
    insects, laid = Counter[int](), Counter[int]()
    for seat in state.seats:
        for slot in each_bit(board.occupied(seat.side) & board.column_slots(column)):
            card = seat.side.cards[slot]
            insects[species_of(card)] += face_of(card)
            laid[species_of(card)] += 1
    return insects, laid


def _tell_flower(story: Story, column: int, awards: list[Call]) -> None:
    """`awards` are those for this flower: none in a tie."""
    insects, laid = _totals(story.state, column)
    flower, place = _flower(story, column), f"flower-{column}"
    story.label(f"{place}-totals", f"B {insects[0]} : {insects[1]} U")
    if not awards:
        story.label(place, "nobody")
        tie = f"{counted(insects[0], 'insect')} on {counted(laid[0], 'card')}"
        story.tell("tie", f"Nobody wins {flower}: each species has {tie}.", [place])
        return
    winner = awards[0].args[1]
    if insects[0] == insects[1]:
        how = f"tied at {insects[0]} and won by {counted(laid[winner], 'card')} to {laid[1 - winner]}"
    else:
        how = f"won by {counted(insects[winner], 'insect')} to {insects[1 - winner]}"
    for _, seat, source, points in (call.args for call in awards):
        reason = f"{flower}, {how}" if source == FLOWERS else f"having {flower} as an objective"
        story.score(seat, source, points, reason, [place])
    story.label(place, f"{'BU'[winner]} " + "".join(f"+{call.args[3]}" for call in awards))


@NARRATOR.watch(scoring.score_round)
def _score_round(story: Story, state: PollenState, _: PollenRules) -> Watch:
    call = yield
    (leads,) = call.calls(scoring.count_leads)
    insect_leads, card_leads = leads.args[-2:]
    won: list[list[Call]] = []
    for awarded in call.calls(award):
        if awarded.args[2] == FLOWERS:
            won.append([])
        won[-1].append(awarded)
    for column in range(COLUMNS):
        _tell_flower(story, column, won.pop(0) if insect_leads[column] or card_leads[column] else [])
