"""Trains a teacher on self-play games, and writes its lessons for `tengen-gpu train`."""

import argparse
import random
import time
from pathlib import Path

import games
import torch
from boards import Boards, read_classes
from resnet import Teacher, losses
from torch import Tensor

LESSONS_HEADER = b"TENGENLS\1\0\0\0"
# A lesson is `Lesson` of shared.h: this many moves, and then the value.
LESSON_MOVES = 31
# Below this win rate no move is better than another.
HOPELESS = 0.02
# Of the losses, in their order.
WEIGHTS = (0.5, 1.0, 0.7, 0.5, 0.1)
RATE, DECAY, WARM_UP_STEPS, REPORTS = 2e-3, 0.05, 200, 10

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
BATCH = 1024 if DEVICE.type == "cuda" else 8


def orientations(chosen: Tensor) -> Tensor:
    return torch.randint_like(chosen, 8)


class Classroom:
    def __init__(self, tables: Path, paths: list[Path]) -> None:
        self.table = read_classes(tables, DEVICE)
        sizes, self.turn_counts = games.read(paths, DEVICE)
        self.sizes = [Boards(positions, self.table) for positions in sizes]
        self.teacher = Teacher().to(DEVICE)
        self.teacher.compile(dynamic=False, disable=DEVICE.type == "cpu")

    def judge(self, boards: Boards, chosen: Tensor) -> Tensor:
        orientation, best = orientations(chosen), boards.positions.best[chosen]
        rule, stones, numbers = boards.view(chosen, orientation)
        best = torch.where(best < 0, -1, boards.places[orientation, best])
        outputs = self.teacher(self.table, rule, stones, numbers)
        return losses(outputs, numbers - stones, boards.positions.values[chosen], best)

    def draw(self, held_out: bool, batches: int) -> list[tuple[Boards, Tensor]]:
        """Up to so many batches, each of one size, with no position twice."""
        drawn = []
        for boards in self.sizes:
            own = boards.usable[boards.positions.is_held_out[boards.usable] == held_out]
            own = own[torch.randperm(len(own), device=DEVICE)[: len(own) // BATCH * BATCH]]
            drawn += [(boards, batch) for batch in own.view(-1, BATCH)]
        random.shuffle(drawn)
        return drawn[:batches]

    def report(self, label: str, batches: list[tuple[Boards, Tensor]]) -> None:
        if batches:
            mean = torch.stack([self.judge(*batch).detach() for batch in batches]).mean(0)
            figures = " ".join(f"{loss:.4f}" for loss in mean.tolist())
            print(f"{label}: values, policy and moves to come: {figures}", flush=True)

    def train(self, seconds: float) -> None:
        weights, named = torch.tensor(WEIGHTS, device=DEVICE), dict(self.teacher.named_parameters())
        matrices = [named.pop(name) for name in list(named) if name.endswith("matrix")]
        optimisers = [
            torch.optim.Muon(matrices, RATE, DECAY, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(named.values(), RATE, (0.9, 0.99), weight_decay=DECAY, fused=True),
        ]
        # Every size is compiled before the clock starts.
        for boards in self.sizes:
            self.judge(
                boards, boards.usable[torch.arange(BATCH) % len(boards.usable)]
            ).sum().backward()
        sample, start, steps, reports = self.draw(True, 60), time.monotonic(), 0, 0
        while batches := self.draw(False, 1 << 30):
            for batch in batches:
                done, steps = (time.monotonic() - start) / seconds, steps + 1
                if done >= 1:
                    self.report(f"held out, after {steps * BATCH}", self.draw(True, 1 << 30))
                    return
                if done * REPORTS > reports + 1:
                    reports += 1
                    self.report(f"after {steps * BATCH} positions", sample)
                self.teacher.zero_grad()
                (self.judge(*batch) @ weights).backward()
                torch.nn.utils.clip_grad_norm_(self.teacher.parameters(), 2.0)
                for optimiser in optimisers:
                    rate = RATE * min(steps / WARM_UP_STEPS, 1, (1 - done) / 0.7)
                    optimiser.param_groups[0]["lr"] = rate
                    optimiser.step()
        raise SystemExit("error: there are too few positions to train on")

    @torch.no_grad()
    def teach(self, deep_files: int) -> Tensor:
        """A lesson for every turn. Those that the search would not evaluate stay empty."""
        shape = (sum(self.turn_counts), LESSON_MOVES + 1, 2)
        lessons = torch.zeros(shape, dtype=torch.int16, device=DEVICE)
        for boards in self.sizes:
            side, rows = boards.positions.side, torch.arange(4 * BATCH, device=DEVICE)
            for part in boards.usable.split(len(rows)):
                # One length of batch spares compiling the net again.
                chosen = part[rows % len(part)]
                orientation, turn = orientations(chosen), boards.positions.turn[chosen]
                values, policy, _ = self.teacher(self.table, *boards.view(chosen, orientation))
                value = values[:, 1:].sigmoid().mean(1, keepdim=True)
                shares, places = policy.softmax(1).topk(LESSON_MOVES)
                points = boards.points[orientation[:, None], places]
                words = torch.cat(
                    [points % side + points // side * 256, torch.zeros_like(turn)[:, None]], 1
                )
                fractions = torch.cat([shares * (value > HOPELESS), value], 1) * 0xFFFF
                lessons[turn] = torch.stack([words, fractions.round().long()], -1).short()
        lessons[: sum(self.turn_counts[:deep_files]), LESSON_MOVES, 0] = 1
        return lessons


def main() -> None:
    parser = argparse.ArgumentParser(prog="teacher", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    train = commands.add_parser("train", help="train a teacher from scratch")
    train.add_argument("--seconds", type=float, required=True, help="how long to train")
    teach = commands.add_parser("teach", help="write a lesson for each turn of the games")
    teach.add_argument("--teacher", type=Path, required=True)
    teach.add_argument("--quick", type=Path, nargs="*", default=[], help="games of few nodes")
    for command in train, teach:
        command.add_argument("games", type=Path, nargs="+")
        command.add_argument("--tables", type=Path, default=Path("target/gpu/tables.bin"))
        command.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    if options.out.exists():
        parser.error(f"{options.out} already exists")

    if options.command == "train":
        room = Classroom(options.tables, options.games)
        room.train(options.seconds)
        torch.save(room.teacher.half().state_dict(), options.out)
    else:
        room = Classroom(options.tables, options.games + options.quick)
        room.teacher.load_state_dict(torch.load(options.teacher, map_location=DEVICE))
        lessons = room.teach(len(options.games)).cpu().numpy()
        with options.out.open("xb") as file:
            file.write(LESSONS_HEADER)
            lessons.tofile(file)


main()
