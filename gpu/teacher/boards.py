"""Positions as the teacher sees them: stones and line classes, in any of eight orientations."""

from pathlib import Path

import numpy as np
import torch
from games import Positions
from torch import Tensor
from torch.nn import functional

CLASSES = 11
FIVE = CLASSES - 1
# Freestyle, standard, caro, and each colour of renju.
RULE_PLANES = 5
# The last few are empty: tensor cores want a multiple of 64.
PLANES = 128
# The rules' codes, in the order of `tables.bin`.
RULE_CODES = (0, 1, 4, 9)
RENJU = RULE_CODES.index(4)
REACH, WALL = 5, 3
KEYS = 1 << (4 * REACH)


def read_classes(path: Path, device: torch.device) -> Tensor:
    """By rule and the ten squares around a point: black's class, and white's in the upper bits."""
    tables = np.fromfile(path, dtype=np.uint32).reshape(len(RULE_CODES), -1)
    return torch.from_numpy((tables[:, :KEYS] >> 16).astype(np.uint8).ravel()).to(device)


def line_classes(table: Tensor, rule: Tensor, stones: Tensor, numbers: Tensor) -> Tensor:
    """For each point, the mover's class in each direction, and then the enemy's."""
    side = numbers.shape[1]
    squares = torch.where(numbers < stones, 1 + numbers % 2, 0).int()
    squares = functional.pad(squares, [REACH] * 4, value=WALL)
    offsets = [offset for offset in range(-REACH, REACH + 1) if offset != 0]
    entries = []
    for down, across in (0, 1), (1, 0), (1, 1), (-1, 1):
        key = rule * KEYS
        for place, offset in enumerate(offsets):
            y, x = REACH + offset * down, REACH + offset * across
            key = key + squares[:, y : y + side, x : x + side] * 4**place
        entries.append(table[key].int())
    both, shift = torch.stack(entries, -1), 4 * (stones[..., None].int() % 2)
    return torch.cat([both >> shift & 15, both >> (4 - shift) & 15], -1)


def planes(table: Tensor, is_deep: Tensor, rule: Tensor, stones: Tensor, numbers: Tensor) -> Tensor:
    """The net's input, with its channels last."""
    classes, device = line_classes(table, rule, stones, numbers), numbers.device
    own_rule = torch.where((rule == RENJU) & (stones % 2 == 1), RULE_PLANES - 1, rule)
    age = (stones - numbers)[..., None]
    parts = [
        (classes[..., None] == torch.arange(CLASSES, device=device)).flatten(-2),
        (age > 0) & (age % 2 == torch.arange(2, device=device)),
        age == torch.arange(1, 3, device=device),
        own_rule[..., None] == torch.arange(RULE_PLANES, device=device),
        stones[..., None] / 100,
        is_deep[:, None, None, None],
    ]
    used = torch.cat([part.float().expand(*numbers.shape, -1) for part in parts], -1)
    return functional.pad(used, [0, PLANES - used.shape[-1]])


class Boards:
    """The positions of one size that the search would evaluate."""

    def __init__(self, positions: Positions, table: Tensor) -> None:
        self.positions, side = positions, positions.side
        codes = torch.tensor(RULE_CODES, device=table.device).int()
        self.rule = torch.searchsorted(codes, positions.rule).int()
        grid = torch.arange(side * side, device=table.device).view(side, side)
        turned = [view.rot90(turns) for view in (grid, grid.T) for turns in range(4)]
        # For each orientation, the true point at each place, and the place of each true point.
        self.points = torch.stack(turned).flatten(1)
        self.places = self.points.argsort(1)
        every = torch.arange(len(positions.game), device=table.device)
        self.usable = torch.cat(
            [part[~self.faces_four(table, part)] for part in every.split(1 << 16)]
        )

    def view(self, chosen: Tensor, orientation: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Each board's rule, count of stones and move numbers, shaped to broadcast together."""
        game, side = self.positions.game[chosen], self.positions.side
        numbers = self.positions.numbers[game[:, None], self.points[orientation]]
        stones = self.positions.stones[chosen]
        return self.rule[game, None, None], stones[:, None, None], numbers.view(-1, side, side)

    def faces_four(self, table: Tensor, chosen: Tensor) -> Tensor:
        rule, stones, numbers = self.view(chosen, torch.zeros_like(chosen))
        fives = (line_classes(table, rule, stones, numbers)[..., 4:] == FIVE).any(-1)
        return (fives & (numbers >= stones)).flatten(1).any(1)
