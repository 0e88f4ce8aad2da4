"""Words in headers and cells that say what a column is for."""

from collections.abc import Set

from manasci.records._cells.names import words


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


WON = _set("win wins won winner winning victor victory victorious")
LOST = _set("lose loses lost loser losing loss defeated")
OUTCOME = WON | LOST | {"result", "outcome"}
TIE = _set("draw draws drawn drew tie ties tied stalemate remis empate unentschieden nul")
SCORE = _set("score scores goals points pts sets games maps frames legs runs g ftg tore goles gols")
GAME = _set("game match fixture duel bout fight battle")
GAME_IDS = frozenset(
    a + b for a in (*GAME, "event", "") for b in ("id", "uuid", "key", "pk", "no", "num", "number")
)
# A column under these words may mean that the result is not the one that was written down.
OVERRULES = TIE | _set("void voided annulled overturned overruled reversed awarded forfeit")
OVERRULES |= _set("forfeited disqualified disqualification dq dsq")
OPPONENT = _set("opponent opp enemy rival foe their")
SEATS = _set("home away red blue green white black left right radiant dire attacker defender")
TEAM = _set("team side deck t")
SIDE_NOUNS = TEAM | _set("army squad party mage wizard player hand p")
PADDING = SIDE_NOUNS | _set("count counts copies qty num n has of in s")
LEAD_INS = _set("spell spells uses brought")  # As in `a_spell_Fog` or `A uses Fog`.

MEMBER = _set("id name team club side player fighter hero champ champion character pokemon card")
MEMBER |= _set("deck pick model spell slot unit")
ROLE = _set("top jungle jungler mid middle adc bot support tank healer dps carry captain keeper")
ATTRIBUTE = _set("race class type species element weapon armor armour shield gear style job")
NOTE = _set("note notes comment comments remark remarks url description")
# Numbers under these words measure a side, and do not count one of its members.
MEASURE = OUTCOME | SCORE | _set("size total level rating rank attack defence defense speed")
MEASURE |= _set("final remaining survivors kills deaths assists shots corners fouls")


def says(header: str, vocabulary: Set[str]) -> bool:
    """Whether a header has any word of the vocabulary."""
    return not vocabulary.isdisjoint(words(header))


def says_only(header: str, vocabulary: Set[str], filler: Set[str] = frozenset()) -> bool:
    """Whether a header has a word of the vocabulary, and otherwise only harmless `filler`."""
    return says(header, vocabulary) and set(words(header)) <= {*vocabulary, *filler, *GAME, "is"}
