"""Words in headers and cells that say what a column is for."""

from collections.abc import Set

from manasci.records._names import words


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


WON = _set("win wins won winner winning victor victory victorious")
LOST = _set("lose loses lost loser losing loss defeated")
OUTCOME = WON | LOST | {"result", "outcome"}
TIE = _set("draw draws drawn drew tie ties tied stalemate remis empate unentschieden nul")
OPPONENT = _set("opponent opp enemy rival foe their")
SEATS = _set("home away red blue green white black left right radiant dire attacker defender")
TEAM = _set("team side deck t")
SIDE_NOUNS = TEAM | _set("army squad party mage wizard player hand p")
PADDING = SIDE_NOUNS | _set("count counts copies qty num n has of in s")
LEAD_INS = _set("spell spells uses brought")  # As in `a_spell_Fog` or `A uses Fog`.

MEMBER = _set(
    "name team club side player fighter hero champ champion character pokemon card deck pick model"
)
ROLE = _set("top jungle jungler mid middle adc bot support tank healer dps carry captain keeper")
ATTRIBUTE = _set("race class type species element weapon armor armour shield gear style job")
BAN = _set("ban bans banned")
ID = _set("id uuid guid index idx serial seed") | BAN
TIME = _set("date day time timestamp datetime week year season created played kickoff")
NOTE = _set("note notes comment comments remark remarks url description")

SCORE = _set("score goals points pts sets games maps frames legs runs g ftg tore goles gols buts")
PART = _set("half halftime ht period quarter inning penalty penalties shootout extra expected")
ODDS = _set("odds moneyline ev bet betting bookmaker")
# A header is judged by the first of these three that has one of its words.
AFTERWARDS = _set("final remaining survivors after post gained")
BEFOREHAND = ATTRIBUTE | _set(
    "rating elo mmr rank ranking seed level age height weight reach avg average prev previous "
    "prior pre before career streak form rest power strength skill attack defence defense speed"
)
CONDITIONS = _set("temp temperature wind humidity rain altitude handicap")
AFTERMATH = OUTCOME | _set("score goals points pts kills deaths margin mvp duration turns rounds")
STATISTIC = AFTERMATH | (SCORE - {"g"}) | (PART - {"ht"})  # `ht` is also a height.
STATISTIC |= _set(
    "assists minutes moves opening termination finish method shots corners fouls offsides xg "
    "possession saves passes tackles bookings aces rebounds turnovers steals blocks hits errors "
    "strikes takedowns knockdowns landed dealt gpm xpm wards overtime"
)
FIRST_TO = _set("blood kill goal tower baron dragon inhibitor herald")  # As in `firstBlood`.


def says(header: str, vocabulary: Set[str]) -> bool:
    return not vocabulary.isdisjoint(words(header))
