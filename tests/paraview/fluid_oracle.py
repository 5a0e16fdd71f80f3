#!/usr/bin/env python3
"""Float64 oracle for the falling fluid block, in 2D or 3D.

It states the scheme in whole-array NumPy, and shares no code with the product, so that agreement
between the two means something.

    fluid_oracle.py INITIAL.csv --steps 300 600 900 --out DIR
"""

import argparse
import itertools
from dataclasses import dataclass
from pathlib import Path

import numpy as np

WALL_NODES = 3


@dataclass
class Fluid:
    position: np.ndarray
    cells: int = 64
    dt: float = 2e-4
    stiffness: float = 400.0
    gravity: float = 9.8

    def __post_init__(self) -> None:
        self.position = np.array(self.position, dtype=np.float64)
        count, dim = self.position.shape
        self.velocity = np.zeros((count, dim))
        self.affine = np.zeros((count, dim, dim))
        self.volume_ratio = np.ones(count)
        self.particle_mass = (0.5 / self.cells) ** dim  # density one, so also its volume

    def _stencil(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return node index, weight and node-minus-particle vector, per particle and node."""
        dim = self.position.shape[1]
        corner = np.floor(self.position * self.cells - 0.5).astype(int)
        nodes = corner[:, None, :] + np.array(list(itertools.product(range(3), repeat=dim)))
        arm = nodes / self.cells - self.position[:, None, :]
        r = np.abs(arm) * self.cells
        weight = np.where(r < 0.5, 0.75 - r**2, 0.5 * (1.5 - r) ** 2).prod(axis=2)
        index = np.ravel_multi_index(tuple(np.moveaxis(nodes, 2, 0)), (self.cells,) * dim)
        return index, weight, arm

    def step(self) -> None:
        dim = self.position.shape[1]
        size = self.cells**dim
        inertia_inverse = 4.0 * self.cells**2
        index, weight, arm = self._stencil()

        pressure = self.stiffness * (1.0 - self.volume_ratio)
        push = self.dt * inertia_inverse * pressure
        carried = self.velocity[:, None] + np.einsum("pab,pnb->pna", self.affine, arm)
        carried += push[:, None, None] * arm

        def scatter(values: np.ndarray) -> np.ndarray:
            return np.bincount(index.ravel(), (self.particle_mass * values).ravel(), size)

        mass = scatter(weight)
        occupied = np.flatnonzero(mass > 0)
        momentum = [scatter(weight * carried[..., a])[occupied] for a in range(dim)]
        velocity = np.stack(momentum, axis=1) / mass[occupied, None]
        velocity[:, 1] -= self.dt * self.gravity
        node = np.stack(np.unravel_index(occupied, (self.cells,) * dim), axis=1)
        velocity[(node < WALL_NODES) & (velocity < 0)] = 0
        velocity[(node >= self.cells - WALL_NODES) & (velocity > 0)] = 0
        grid = np.zeros((size, dim))
        grid[occupied] = velocity

        weighted = weight[..., None] * grid[index]
        self.velocity = weighted.sum(axis=1)
        self.affine = inertia_inverse * np.einsum("pna,pnb->pab", weighted, arm)
        self.position += self.dt * self.velocity
        self.volume_ratio *= 1.0 + self.dt * np.trace(self.affine, axis1=1, axis2=2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("initial", type=Path, help="CSV with a header and columns x,y or x,y,z")
    parser.add_argument("--steps", type=int, nargs="+", required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--cells", type=int, default=64)
    parser.add_argument("--dt", type=float, default=2e-4)
    parser.add_argument("--stiffness", type=float, default=400.0)
    args = parser.parse_args()

    initial = np.loadtxt(args.initial, delimiter=",", skiprows=1, dtype=np.float32)
    fluid = Fluid(initial, args.cells, args.dt, args.stiffness)
    axes = "xyz"[: initial.shape[1]]
    header = ",".join([*axes, *(f"v{a}" for a in axes), "J"])
    for step in range(1, max(args.steps) + 1):
        fluid.step()
        if step in args.steps:
            table = np.column_stack([fluid.position, fluid.velocity, fluid.volume_ratio])
            path = args.out / f"step_{step:04d}.csv"
            np.savetxt(path, table, "%.12g", ",", header=header, comments="")


if __name__ == "__main__":
    main()
