"""Self-play games, as docs/formats.md lays them out, turned into positions with targets."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

HEADER = b"TENGENSP\1\0\0\0"
HEADER_WORDS = 12
PROVEN = 29000
VALUE_UNIT = 200
VALIDATION_SHARE = 47
# The value has a target for each: the search's own score, and the engine's trainer's target.
LAMBDAS = (0.0, 0.85)
# The move number of a point that stays empty.
NEVER = 10_000


@dataclass
class Positions:
    """Those of one size of board."""

    side: int
    # By game: its rule's code, and each point's move number.
    rule: Tensor
    numbers: Tensor
    # By position.
    game: Tensor
    stones: Tensor
    # The search's move, or -1 if the position is lost.
    best: Tensor
    # Whether the game was drawn, and then the value's targets.
    chances: Tensor
    # The turn's place among all that were read.
    turn: Tensor
    is_held_out: Tensor


def read_words(path: Path) -> tuple[np.ndarray, list[int]]:
    """A file's words, and those at which its games start."""
    data = path.read_bytes()
    if not data.startswith(HEADER):
        raise SystemExit(f"error: {path} is not a file of self-play games, version 1")
    words = memoryview(data)[len(HEADER) : len(data) // 2 * 2].cast("H")
    starts, start = [], 0
    while start + HEADER_WORDS <= len(words):
        end = start + HEADER_WORDS + words[start + 10] + 3 * words[start + 11]
        if end > len(words):
            break
        starts.append(start)
        start = end
    return np.array(words[:start], dtype=np.uint16), starts


def read(paths: list[Path], device: torch.device) -> tuple[list[Positions], list[int]]:
    """The positions of each size, and how many turns each file has."""
    parts, starts, counts, length = [], [], [], 0
    for path in paths:
        part, own = read_words(path)
        parts.append(torch.from_numpy(part.astype(np.int32)).to(device))
        starts.append(torch.tensor(own, dtype=torch.long, device=device) + length)
        counts.append(int(parts[-1][starts[-1] - length + 11].sum()))
        length += len(part)
    words, start = torch.cat(parts), torch.cat(starts)
    turns, sides = words[start + 11], words[start + 8] >> 8
    first_turn = turns.cumsum(0) - turns
    return [
        unpack(side, words, start[sides == side], first_turn[sides == side])
        for side in sides.unique().tolist()
    ], counts


def unpack(side: int, words: Tensor, start: Tensor, first_turn: Tensor) -> Positions:
    opening, length = words[start + 10, None], words[start + 10, None] + words[start + 11, None]
    number = torch.arange(int(length.max()), device=words.device).expand(len(start), -1)
    is_turn = (number >= opening) & (number < length)
    place = start[:, None] + HEADER_WORDS + number + 2 * (number - opening).clamp(min=0)
    played, best, score = (words[(place + field).clamp(max=len(words) - 1)] for field in range(3))
    played, best = ((word >> 8) * side + (word & 255) for word in (played, best))
    score = score.to(torch.int16).float()

    numbers = torch.full((len(start), side * side + 1), NEVER, device=words.device).short()
    numbers.scatter_(1, torch.where(number < length, played, side * side).long(), number.short())

    outcome = words[start + 9, None] >> 8
    result = torch.where(outcome == 0, 0.5, (outcome == 1 + length % 2).float())
    values = smoothed(score, played == best, is_turn, result)

    game, stones = is_turn.nonzero(as_tuple=True)
    name = words[start + 4].long() | words[start + 5].long() << 16
    return Positions(
        side=side,
        rule=words[start + 8] & 255,
        numbers=numbers[:, :-1].contiguous(),
        game=game,
        stones=stones,
        best=torch.where(score > -PROVEN, best, -1)[is_turn],
        chances=torch.cat([(outcome[game] == 0).float(), values[is_turn]], 1),
        turn=first_turn[game] + stones - opening[game, 0],
        is_held_out=(name % VALIDATION_SHARE == VALIDATION_SHARE - 1)[game],
    )


def smoothed(score: Tensor, is_best: Tensor, is_turn: Tensor, result: Tensor) -> Tensor:
    """The search's win rates, smoothed backwards with TD(λ), but not across an exploring move."""
    lambdas = torch.tensor(LAMBDAS, device=score.device)
    values = torch.zeros(*score.shape, len(LAMBDAS), device=score.device)
    win_rate = torch.sigmoid(score / VALUE_UNIT)
    flows, later = is_best & (score.abs() < PROVEN), result
    for number in reversed(range(score.shape[1])):
        kept = lambdas * flows[:, number, None]
        value = (1 - kept) * win_rate[:, number, None] + kept * (1 - later)
        values[:, number] = later = torch.where(is_turn[:, number, None], value, later)
    return values
