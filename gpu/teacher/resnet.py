"""The teacher: a residual net that is far too slow to play."""

import torch
from boards import PLANES, planes
from games import LAMBDAS
from torch import Tensor, nn
from torch.nn import functional

WIDTH, BLOCKS = 128, 10
# The plies within which it learns where each side will play, which says more than one move does.
HORIZON = 12


class Conv(nn.Module):
    """3x3, with channels last. Its weights are a matrix, which is what Muon takes."""

    def __init__(self, inputs: int, gain: float) -> None:
        super().__init__()
        self.matrix = nn.Parameter(torch.randn(WIDTH, 9 * inputs) * gain / (9 * inputs) ** 0.5)

    def forward(self, values: Tensor) -> Tensor:
        kernel = self.matrix.view(WIDTH, 3, 3, -1).permute(0, 3, 1, 2)
        return functional.conv2d(values.permute(0, 3, 1, 2), kernel, padding=1).permute(0, 2, 3, 1)


def activate(values: Tensor) -> Tensor:
    # A batch's statistics would differ between the sizes of board, so each point has its own.
    values = values.float()
    return functional.relu(values * torch.rsqrt(values.square().mean(-1, keepdim=True) + 1e-4))


def pool(values: Tensor) -> Tensor:
    return torch.cat([values.sum((1, 2)) / 225, values.amax((1, 2))], -1)


class Block(nn.Module):
    def __init__(self, sees_board: bool) -> None:
        super().__init__()
        self.first, self.second = Conv(WIDTH, 1.4), Conv(WIDTH, 0.2)
        self.bias = nn.Parameter(torch.zeros(WIDTH))
        self.overview = nn.Linear(2 * WIDTH, WIDTH) if sees_board else None

    def forward(self, values: Tensor) -> Tensor:
        inputs = activate(values).to(values.dtype)
        hidden = self.first(inputs) + self.bias.to(values.dtype)
        if self.overview is not None:
            hidden = hidden + self.overview(pool(inputs))[:, None, None] / 2
        return values + self.second(functional.relu(hidden))


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = Conv(PLANES, 2.0)
        self.blocks = nn.Sequential(*(Block(number % 3 == 2) for number in range(BLOCKS)))
        self.points = nn.Linear(WIDTH, 8)
        self.value = nn.Sequential(
            nn.Linear(2 * WIDTH, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, len(LAMBDAS))
        )

    def forward(
        self, table: Tensor, rule: Tensor, stones: Tensor, numbers: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Logits: of the values, of the policy, and that each side soon plays at each point."""
        with torch.autocast(table.device.type, torch.bfloat16, enabled=table.is_cuda):
            values = activate(self.blocks(self.stem(planes(table, rule, stones, numbers))))
            points = self.points(values).float()
        policy = (4 * points[..., 0]).masked_fill(numbers < stones, -1e4).flatten(1)
        return self.value(pool(values)), policy, points[..., 1:3] - 3


def losses(
    outputs: tuple[Tensor, Tensor, Tensor], ahead: Tensor, values: Tensor, best: Tensor
) -> Tensor:
    """Of each value, the policy and the moves to come. `ahead` is the plies until each point's."""
    value_logits, policy, soon = outputs
    is_soon = (ahead >= 0) & (ahead < HORIZON)
    targets = torch.stack([is_soon & (ahead % 2 == side) for side in range(2)], -1)
    entropy = functional.binary_cross_entropy_with_logits
    return torch.cat(
        [
            entropy(value_logits, values, reduction="none").mean(0),
            functional.cross_entropy(policy, best, ignore_index=-1)[None],
            entropy(soon, targets.float(), reduction="none").sum((1, 2, 3)).mean()[None] / HORIZON,
        ]
    )
