"""Trains a teacher on self-play games, and writes its lessons for `tengen-gpu train`."""

import argparse
import random
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import games
import torch
from boards import Boards, read_classes
from muon import Muon
from resnet import Teacher, losses
from torch import Tensor

LESSONS_HEADER = b"TENGENLS\2\0\0\0"
# A lesson is `Lesson` of shared.h: this many moves, and then the draw and the value.
LESSON_MOVES = 31
# Below this win rate no move is better than another.
HOPELESS = 0.02
# Of the losses, in their order.
WEIGHTS = (0.5, 1.0, 1.5, 0.5, 0.1)
DECAY, WARM_UP_STEPS, REPORTS = 0.05, 200, 10

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
BATCH = 1024 if DEVICE.type == "cuda" else 8
torch.backends.cudnn.benchmark = True
torch.set_float32_matmul_precision("high")


def orientations(chosen: Tensor) -> Tensor:
    return torch.randint_like(chosen, 8)


def recorded(work: Callable[[], None]) -> Callable[[], None]:
    """As a CUDA graph: launching a step's kernels one by one takes longer than running them."""
    if DEVICE.type != "cuda":
        return work
    graph, stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        for _ in range(3):
            work()
    with torch.cuda.graph(graph, stream=stream):
        work()
    return graph.replay


def sample_moves(policy: Tensor) -> tuple[Tensor, Tensor]:
    """Shares and places, by priority sampling: the likeliest alone would lose the policy's tail."""
    priorities, places = (policy / (1 - torch.rand_like(policy))).topk(LESSON_MOVES + 1)
    shares = policy.gather(1, places[:, :-1]).maximum(priorities[:, -1:])
    return shares.clamp(max=1), places[:, :-1]


class Classroom:
    def __init__(self, tables: Path, deep: list[Path], others: list[Path]) -> None:
        self.table = read_classes(tables, DEVICE)
        sizes, self.turn_counts = games.read(deep + others, DEVICE)
        self.deep_turns = sum(self.turn_counts[: len(deep)])
        self.sizes = [Boards(positions, self.table) for positions in sizes]
        self.teacher = Teacher().to(DEVICE)
        self.teacher.compile(dynamic=False, disable=DEVICE.type == "cpu")

    def judge(self, boards: Boards, chosen: Tensor) -> Tensor:
        orientation, best = orientations(chosen), boards.positions.best[chosen]
        rule, stones, numbers = boards.view(chosen, orientation)
        best = torch.where(best < 0, -1, boards.places[orientation, best])
        is_deep = boards.positions.turn[chosen] < self.deep_turns
        outputs = self.teacher(self.table, is_deep, rule, stones, numbers)
        return losses(outputs, numbers - stones, boards.positions.chances[chosen], best)

    def deal(self, held_out: bool, batches: int) -> list[tuple[Boards, Tensor]]:
        """Up to so many batches, each of one size. Deep games count twice, or alone if held out."""
        dealt = []
        for boards in self.sizes:
            own = boards.usable[boards.positions.is_held_out[boards.usable] == held_out]
            deep = own[boards.positions.turn[own] < self.deep_turns]
            if len(deep) < len(own):
                own = deep if held_out else torch.cat([own, deep])
            own = own[torch.randperm(len(own), device=DEVICE)[: len(own) // BATCH * BATCH]]
            dealt += [(boards, batch) for batch in own.view(-1, BATCH)]
        random.shuffle(dealt)
        return dealt[:batches]

    def report(self, label: str, batches: list[tuple[Boards, Tensor]]) -> None:
        if batches:
            mean = torch.stack([self.judge(*batch).detach() for batch in batches]).mean(0)
            figures = " ".join(f"{loss:.4f}" for loss in mean.tolist())
            print(f"{label}: draw, values, policy and moves to come: {figures}", flush=True)

    def train(self, seconds: float, peak_rate: float) -> None:
        weights, named = torch.tensor(WEIGHTS, device=DEVICE), dict(self.teacher.named_parameters())
        # A recorded step reads these two afresh.
        rate = torch.zeros((), device=DEVICE)
        chosen = torch.zeros(BATCH, dtype=torch.long, device=DEVICE)
        muon = Muon(named.pop("matrices"), DECAY)
        adam = torch.optim.AdamW(
            named.values(),
            rate,
            (0.9, 0.99),
            weight_decay=DECAY,
            fused=True,
            capturable=rate.is_cuda,
        )

        def step(boards: Boards) -> None:
            self.teacher.zero_grad()
            (self.judge(boards, chosen) @ weights).backward()
            torch.nn.utils.clip_grad_norm_(self.teacher.parameters(), 2.0)
            adam.step()
            muon.step(rate)

        # Every size is compiled before the clock starts.
        step_of = {boards: recorded(partial(step, boards)) for boards in self.sizes}
        sample, start, steps, reports = self.deal(True, 60), time.monotonic(), 0, 0
        while batches := self.deal(False, 1 << 30):
            for boards, batch in batches:
                if steps % 16 == 0:
                    # Waits for the GPU, or the clock would run ahead of it.
                    rate.item()
                done, steps = (time.monotonic() - start) / seconds, steps + 1
                if done >= 1:
                    self.report(f"held out, after {steps * BATCH}", self.deal(True, 1 << 30))
                    return
                if done * REPORTS > reports + 1:
                    reports += 1
                    self.report(f"after {steps * BATCH} positions", sample)
                rate.fill_(peak_rate * min(steps / WARM_UP_STEPS, 1, (1 - done) / 0.7))
                chosen.copy_(batch)
                step_of[boards]()
        raise SystemExit("error: there are too few positions to train on")

    @torch.no_grad()
    def teach(self, ordinary_files: int) -> Tensor:
        """A lesson for every turn, as if its game were deep. Those that face a four stay empty.

        The files after the first `ordinary_files` are of quick games.
        """
        shape = (sum(self.turn_counts), LESSON_MOVES + 1, 2)
        lessons = torch.zeros(shape, dtype=torch.int16, device=DEVICE)
        for boards in self.sizes:
            side, rows = boards.positions.side, torch.arange(4 * BATCH, device=DEVICE)
            is_deep = torch.ones_like(rows, dtype=torch.bool)
            for part in boards.usable.split(len(rows)):
                # One length of batch spares compiling the net again.
                chosen = part[rows % len(part)]
                orientation, turn = orientations(chosen), boards.positions.turn[chosen]
                view = boards.view(chosen, orientation)
                logits, policy, _ = self.teacher(self.table, is_deep, *view)
                draw, value = logits[:, :1].sigmoid(), logits[:, -1:].sigmoid()
                shares, places = sample_moves(policy.softmax(1))
                points = boards.points[orientation[:, None], places]
                draw_word = (draw * 0x7FFF).round().long() << 1
                words = torch.cat([points % side + points // side * 256, draw_word], 1)
                fractions = torch.cat([shares * (value > HOPELESS), value], 1) * 0xFFFF
                lessons[turn] = torch.stack([words, fractions.round().long()], -1).short()
        lessons[sum(self.turn_counts[:ordinary_files]) :, LESSON_MOVES, 0] |= 1
        return lessons


def main() -> None:
    parser = argparse.ArgumentParser(prog="teacher", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    train = commands.add_parser("train", help="train a teacher")
    train.add_argument("--seconds", type=float, required=True, help="how long to train")
    train.add_argument("--rate", type=float, default=2e-3, help="the peak learning rate")
    train.add_argument("--teacher", type=Path, help="one to start from")
    train.set_defaults(quick=[])
    teach = commands.add_parser("teach", help="write a lesson for each turn of the games")
    teach.add_argument("--teacher", type=Path, required=True)
    teach.add_argument("--quick", type=Path, nargs="*", default=[], help="games to label only")
    for command in train, teach:
        command.add_argument("games", type=Path, nargs="+")
        command.add_argument(
            "--shallow", type=Path, nargs="*", default=[], help="games of fewer nodes than those"
        )
        command.add_argument("--tables", type=Path, default=Path("target/gpu/tables.bin"))
        command.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    if options.out.exists():
        parser.error(f"{options.out} already exists")

    room = Classroom(options.tables, options.games, options.shallow + options.quick)
    if options.teacher is not None:
        room.teacher.load_state_dict(torch.load(options.teacher, map_location=DEVICE))
    if options.command == "train":
        room.train(options.seconds, options.rate)
        torch.save(room.teacher.half().state_dict(), options.out)
    else:
        lessons = room.teach(len(options.games + options.shallow)).cpu().numpy()
        print(f"{len(lessons)} lessons", flush=True)
        with options.out.open("xb") as file:
            file.write(LESSONS_HEADER)
            lessons.tofile(file)


if __name__ == "__main__":
    main()
