"""Which looks have a panel when favourites are compared."""

from edge.shades.look import OWN_COLOUR, Look

PANELS = 4


class SideBySide:
    """The present look always has a panel, and no panel moves when another one changes."""

    def __init__(self) -> None:
        self._panels: list[Look] = []
        self._by_last_choice: list[Look] = []

    @property
    def looks(self) -> list[Look]:
        """The client's own colour fills a spare panel."""
        return list(dict.fromkeys([*self._panels, OWN_COLOUR]))[:PANELS]

    def choose(self, look: Look, favourites: list[Look]) -> None:
        if look not in self.looks:
            only_tried = [each for each in self._panels if each not in favourites]
            if only_tried or len(self._panels) == PANELS:
                leaving = (only_tried or self._by_last_choice)[0]
                self._panels[self._panels.index(leaving)] = look
            else:
                self._panels.append(look)
        earlier = (each for each in self._by_last_choice if each != look)
        self._by_last_choice = [each for each in (*earlier, look) if each in self._panels]

    def refill(self, look: Look, favourites: list[Look]) -> None:
        """After the favourites have changed."""
        self._panels = [each for each in self._panels if each == look or each in favourites]
        for each in reversed(favourites):
            if each not in self._panels and len(self._panels) < PANELS:
                self._panels.append(each)
                self._by_last_choice.insert(0, each)
        self.choose(look, favourites)
