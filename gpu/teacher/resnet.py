"""The teacher: a residual net that is far too slow to play."""

import torch
from boards import PLANES, planes
from games import LAMBDAS
from torch import Tensor, nn
from torch.nn import functional

WIDTH, BLOCKS = PLANES, 6
# The channels whose greatest value on the board a block may see.
PEAKS = 32
# The plies within which it learns where each side will play, which says more than one move does.
HORIZON = 12


def first_gains() -> Tensor:
    """Each convolution's, such that every layer's input has about the same variance."""
    after_relu, branch = 1.7, 0.5
    gains = [2 * after_relu]
    for block in range(BLOCKS):
        gains += [after_relu / (1 + block * branch**2) ** 0.5, after_relu * branch]
    return torch.tensor(gains)[:, None, None].repeat(1, WIDTH, 1)


def convolve(values: Tensor, kernel: Tensor) -> Tensor:
    return functional.conv2d(values, kernel, padding=1)


def pool(values: Tensor, peaks: int) -> Tensor:
    sums = values.sum((2, 3), dtype=torch.float32)
    return torch.cat([sums / 225, values[:, :peaks].amax((2, 3)) / 4], 1)


class Block(nn.Module):
    def __init__(self, sees_board: bool) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(WIDTH))
        self.overview = nn.Linear(WIDTH + PEAKS, WIDTH, bias=False) if sees_board else None

    def forward(self, values: Tensor, first: Tensor, second: Tensor) -> Tensor:
        inputs, bias = values.relu(), self.bias.to(values.dtype)
        if self.overview is not None:
            bias = bias + self.overview(pool(inputs, PEAKS))
        return values + convolve((convolve(inputs, first) + bias[..., None, None]).relu(), second)


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.gains = nn.Parameter(first_gains())
        # Every convolution's weights are in one stack, for Muon to step together.
        self.matrices = nn.Parameter(torch.randn(1 + 2 * BLOCKS, WIDTH, 9 * WIDTH) * 0.04)
        self.blocks = nn.ModuleList(Block(number % 2 == 1) for number in range(BLOCKS))
        self.points = nn.Linear(WIDTH, 8)
        self.value = nn.Sequential(
            nn.Linear(2 * WIDTH, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, 1 + len(LAMBDAS))
        )

    def kernels(self) -> list[Tensor]:
        """Standardised (Brock and others, 2021), which costs less than normalising the boards."""
        rows = functional.normalize(self.matrices - self.matrices.mean(2, keepdim=True), dim=2)
        kernels = (rows * self.gains).view(-1, WIDTH, 3, 3, WIDTH).unbind()
        # Channels lie last in memory, which tensor cores want.
        return [kernel.permute(0, 3, 1, 2) for kernel in kernels]

    def forward(
        self, table: Tensor, is_deep: Tensor, rule: Tensor, stones: Tensor, numbers: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Logits: of the draw and the values, of the policy, and of each side's moves to come.

        They are of a deep game or of a shallow one, as asked.
        """
        with torch.autocast(table.device.type, torch.bfloat16, enabled=table.is_cuda):
            stem, *kernels = self.kernels()
            inputs = planes(table, is_deep, rule, stones, numbers)
            values = convolve(inputs.permute(0, 3, 1, 2), stem)
            for block, first, second in zip(self.blocks, kernels[::2], kernels[1::2], strict=True):
                values = block(values, first, second)
            values = values.relu()
            points = self.points(values.permute(0, 2, 3, 1)).float()
        policy = (2 * points[..., 0]).masked_fill(numbers < stones, -1e4).flatten(1)
        return self.value(pool(values, WIDTH)), policy, points[..., 1:3] - 3


def losses(
    outputs: tuple[Tensor, Tensor, Tensor], ahead: Tensor, chances: Tensor, best: Tensor
) -> Tensor:
    """Of each chance, the policy and the moves to come. `ahead` is the plies until each point's."""
    logits, policy, soon = outputs
    is_soon = (ahead >= 0) & (ahead < HORIZON)
    targets = torch.stack([is_soon & (ahead % 2 == side) for side in range(2)], -1)
    entropy = functional.binary_cross_entropy_with_logits
    return torch.cat(
        [
            entropy(logits, chances, reduction="none").mean(0),
            functional.cross_entropy(policy, best, ignore_index=-1)[None],
            entropy(soon, targets.float(), reduction="none").sum((1, 2, 3)).mean()[None] / HORIZON,
        ]
    )
