"""Muon (Jordan and others, 2024): momentum, with all its singular values brought near 1."""

import torch
from torch import Tensor

MOMENTUM_KEPT = 0.95
# The quintic of a Newton-Schulz iteration.
LINEAR, CUBIC, QUINTIC, ITERATIONS = 3.4445, -4.775, 2.0315, 5
# Gives a step the size of AdamW's, so that one rate serves both.
STEP_SIZE = 0.2


class Muon:
    """For a stack of wide matrices. PyTorch's takes one at a time, which leaves the GPU waiting."""

    def __init__(self, matrices: Tensor, decay: float) -> None:
        self.matrices, self.decay, self.momentum = matrices, decay, torch.zeros_like(matrices)

    @torch.no_grad()
    def step(self, rate: Tensor) -> None:
        self.momentum.lerp_(self.matrices.grad, 1 - MOMENTUM_KEPT)
        step = self.matrices.grad.lerp(self.momentum, MOMENTUM_KEPT)
        step = (step / (step.norm(dim=(1, 2), keepdim=True) + 1e-12)).bfloat16()
        for _ in range(ITERATIONS):
            gram = step @ step.mT
            factor = torch.baddbmm(gram, gram, gram, beta=CUBIC, alpha=QUINTIC)
            step = torch.baddbmm(step, factor, step, beta=LINEAR)
        self.matrices.mul_(1 - rate * self.decay)
        self.matrices.sub_(step.float() * (rate * STEP_SIZE * step.shape[2] ** 0.5))
