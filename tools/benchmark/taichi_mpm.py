"""The benchmark's scenes in Taichi: a dense grid, and one kernel for a step.

The materials are those of src/physics/materials. Lengths are in cells within a step, and a
particle's mass is such that a node's is its volume fraction.
"""

import contextlib
import math
import os
import time
from typing import Any

import taichi as ti
from library import Array, Engine
from splash import (
    BALL_RADIUS,
    BALL_VELOCITY,
    BULK_MODULUS,
    GRAVITY,
    MATERIALS,
    SHEAR_MODULUS,
    Moment,
    Splash,
)

# Taichi reads annotations, and refuses "-> None" on a kernel. This one means any value.
Value: Any = ti.template()

LAME = BULK_MODULUS - 2 / 3 * SHEAR_MODULUS
TANGENT = math.tan(math.radians(MATERIALS["Sand"]["FrictionAngle"]))
CONE_SLOPE = 3 * TANGENT / math.sqrt(9 + 12 * TANGENT**2)
YIELD_STRESS = MATERIALS["Metal"]["YieldStress"]
HARDENING = MATERIALS["Metal"]["HardeningModulus"]
SMOOTHING_STEPS = 24


def start_taichi(engine: Engine) -> None:
    """Drop all fields and kernels, and take the engine's device and threads."""
    os.environ["TI_SKIP_VERSION_CHECK"] = "ON"  # or it would call home
    with contextlib.redirect_stdout(None):
        ti.init(
            arch=ti.cuda if engine.target == "cuda" else ti.cpu,
            enable_fallback=False,
            cpu_max_num_threads=engine.threads,
        )


@ti.func
def stencil(place: Value) -> Value:
    """The first node, the particle's offset from it, and the weights along each axis."""
    base = int(place - 0.5)
    f = place - base
    return (
        base,
        f,
        ti.Matrix.rows([0.5 * (1.5 - f) ** 2, 0.75 - (f - 1) ** 2, 0.5 * (f - 0.5) ** 2]),
    )


@ti.func
def weight_of(w: Value, offset: Value) -> Value:
    weight = 1.0
    for a in ti.static(range(w.m)):
        weight *= w[offset[a], a]
    return weight


@ti.func
def joined(vector: Value, last: Value) -> Value:
    return ti.Vector([vector[a] for a in ti.static(range(vector.n))] + [last])


@ti.func
def diagonal(values: Value) -> Value:
    return ti.Matrix([[values[0], 0, 0], [0, values[1], 0], [0, 0, values[2]]])


@ti.data_oriented
class TaichiProgram:
    def __init__(self, splash: Splash) -> None:
        self.splash, self.cells, self.dt = splash, splash.cells, splash.dt
        self.dim = dim = splash.kind.dimension
        self.material, self.has_ball = splash.kind.material, splash.kind.ball
        self.plastic = self.material in {"Sand", "Metal"}
        self.is_sand = self.material == "Sand"
        self.flow = self.sand_flow if self.is_sand else self.metal_flow
        self.on_gpu = ti.cfg.arch == ti.cuda
        self.neighbours = (3,) * dim

        self.x = ti.Vector.field(dim, float, splash.count)
        self.v = ti.Vector.field(dim, float, splash.count)
        self.C = ti.Matrix.field(dim, dim, float, splash.count)
        if self.material == "Fluid":
            self.J = self.deformation = ti.field(float, splash.count)
        else:
            self.F = self.deformation = ti.Matrix.field(dim, dim, float, splash.count)
        # Momentum, which becomes velocity, and then mass.
        self.grid = ti.Vector.field(dim + 1, float, (self.cells,) * dim)
        self.grid.fill(0)
        # These are fields, since arguments would slow each call of the kernel.
        self.first, self.beyond = ti.Vector.field(3, int, ()), ti.Vector.field(3, int, ())
        self.ball = ti.Vector.field(3, float, ())
        if self.plastic:
            own = ["gap", "volume", "fullness"] if self.is_sand else ["strain"]
            self.past = ti.Struct.field(dict.fromkeys([*own, "flow"], float), shape=splash.count)
            self.tension = ti.Vector.field(2, float, (self.cells,) * dim)

    def load(self, moment: Moment) -> None:
        self.x.from_numpy(moment.position[:, : self.dim].copy())
        self.v.from_numpy(moment.velocity[:, : self.dim].copy())
        self.deformation.from_numpy(moment.deformation)
        self.C.fill(0)
        if self.plastic:
            self.past.fill(0)
        if self.is_sand:
            self.past.fullness.fill(1)

    def run(self, moment: Moment, steps: int) -> float:
        self.load(moment)
        self.first[None], self.beyond[None] = self.splash.reach(moment, steps)
        self.ball[None] = self.splash.ball_center(moment.time)
        substep = self.substep
        ti.sync()
        started = time.perf_counter()
        for step in range(1, steps + 1):
            substep()
            if self.plastic and step % SMOOTHING_STEPS == 0:
                self.smooth()
        ti.sync()
        return time.perf_counter() - started

    def positions(self) -> Array:
        return self.x.to_numpy()

    @ti.kernel
    def substep(self):  # type: ignore[no-untyped-def]
        self.visit_nodes(self.clear)
        for p in self.x:
            self.scatter(p)
        self.visit_nodes(self.update)
        for p in self.x:
            self.gather(p)
        if ti.static(self.has_ball):
            self.ball[None] += self.dt * ti.Vector(BALL_VELOCITY)

    @ti.func
    def visit_nodes(self, task: Value) -> None:
        """Those in reach. A GPU's thread takes one, and a processor's takes a row."""
        first, beyond = self.first[None], self.beyond[None]
        last = ti.static(self.dim - 1)
        if ti.static(self.on_gpu):
            for node in ti.grouped(ti.ndrange(*[(first[a], beyond[a]) for a in range(self.dim)])):
                task(node)
        else:
            for row in ti.grouped(ti.ndrange(*[(first[a], beyond[a]) for a in range(last)])):
                for k in range(first[last], beyond[last]):
                    task(joined(row, k))

    @ti.func
    def clear(self, node: Value) -> None:
        self.grid[node] = 0

    @ti.func
    def scatter(self, p: Value) -> None:
        base, f, w = stencil(self.x[p] * self.cells)
        mass = ti.static(0.5**self.dim)
        momentum = mass * self.v[p]
        affine = mass * (self.C[p] / self.cells - 4 * self.dt * self.cells * self.stress(p))
        for offset in ti.static(ti.grouped(ti.ndrange(*self.neighbours))):
            carried = momentum + affine @ (offset - f)
            self.grid[base + offset] += weight_of(w, offset) * joined(carried, mass)

    @ti.func
    def update(self, node: Value) -> None:
        mass = self.grid[node][self.dim]
        if mass > 0:
            v = self.grid[node][: self.dim] / mass
            v[1] -= self.dt * GRAVITY
            v = ti.select((node <= 2) & (v < 0) | (node >= self.cells - 3) & (v > 0), 0, v)
            if ti.static(self.has_ball):
                outward = node / self.cells - self.ball[None]
                leaving = outward.dot(v - ti.Vector(BALL_VELOCITY))
                if outward.norm_sqr() < BALL_RADIUS**2 and leaving < 0:
                    v -= leaving / outward.norm_sqr() * outward
            self.grid[node] = joined(v, mass)

    @ti.func
    def gather(self, p: Value) -> None:
        place = self.x[p] * self.cells
        base, f, w = stencil(place)
        v, slope, fill = ti.zero(self.v[p]), ti.zero(self.C[p]), 0.0
        for offset in ti.static(ti.grouped(ti.ndrange(*self.neighbours))):
            node = weight_of(w, offset) * self.grid[base + offset]
            v += node[: self.dim]
            slope += node[: self.dim].outer_product(offset - f)
            fill += node[self.dim]
        self.v[p] = v
        self.C[p] = 4 * self.cells * slope
        self.x[p] = self.x[p] + self.dt * v
        if ti.static(self.is_sand):
            # As though the sand went on through the walls.
            inside = ti.max(ti.min(place - 2, self.cells - 3 - place), 0)
            for a in ti.static(range(3)):
                if inside[a] < 3:
                    lack = ti.max(ti.Vector([3, 2, 1]) - inside[a], 0) ** 6
                    fill /= 1 - lack.dot(ti.Vector([1, -6, 15])) / 720
            self.past[p].fullness = fill

    @ti.func
    def stress(self, p: Value) -> Value:
        """Deform the particle by the last step's gradient, and return its Kirchhoff stress."""
        identity = ti.Matrix.identity(float, self.dim)
        tau = ti.zero(identity)
        if ti.static(self.material == "Fluid"):
            self.J[p] = ti.max(self.J[p] * (1 + self.dt * self.C[p].trace()), 0.01)
            tau = MATERIALS["Fluid"]["Stiffness"] * (self.J[p] - 1) * identity
        else:
            F = (identity + self.dt * self.C[p]) @ self.F[p]
            if ti.static(self.material == "Jelly"):
                R, _ = ti.polar_decompose(F)
                J = F.determinant()
                tau = 2 * SHEAR_MODULUS * (F - R) @ F.transpose() + LAME * J * (J - 1) * identity
            else:
                U, sigma, V = ti.svd(F)
                strain = ti.log(ti.max(ti.Vector([sigma[0, 0], sigma[1, 1], sigma[2, 2]]), 0.1))
                flow = self.flow(p, strain)
                if flow.norm_sqr() > 0:
                    strain -= flow
                    F = U @ diagonal(ti.exp(strain)) @ V.transpose()
                    self.past[p].flow = self.past[p].flow + flow.norm()
                principal = 2 * SHEAR_MODULUS * strain + LAME * strain.sum()
                tau = U @ diagonal(principal) @ U.transpose()
            self.F[p] = F
        return tau

    @ti.func
    def metal_flow(self, p: Value, strain: Value) -> Value:
        deviator = strain - strain.sum() / 3
        shear = (2 / 3) ** 0.5 * deviator.norm()
        excess = 3 * SHEAR_MODULUS * shear - YIELD_STRESS - HARDENING * self.past[p].strain
        slip = ti.max(excess, 0) / (3 * SHEAR_MODULUS + HARDENING)
        self.past[p].strain = self.past[p].strain + slip
        return slip / ti.max(shear, 1e-15) * deviator

    @ti.func
    def sand_flow(self, p: Value, strain: Value) -> Value:
        past = self.past[p]
        deviator = strain - strain.sum() / 3
        shear = 2**0.5 * deviator.norm()
        volume = strain.sum() + past.gap
        slip = ti.math.clamp(shear + CONE_SLOPE * BULK_MODULUS / SHEAR_MODULUS * volume, 0, shear)
        opened = ti.max(volume, 0)
        crowding = ti.log(ti.math.clamp(past.fullness, 1e-3, 2)) + past.volume + strain.sum()
        drawn = ti.min(slip / 3**0.5, 1) * ti.max(crowding, -ti.max(crowding + 0.2, 0))
        closed = ti.math.clamp(drawn, 0, ti.min(opened, 4))
        swelling = opened - past.gap + drawn - closed
        self.past[p].gap = ti.min(opened, 4) - closed
        self.past[p].volume = past.volume + swelling - drawn
        return slip / ti.max(shear, 1e-15) * deviator + swelling / 3

    @ti.func
    def smoothing_share(self, p: Value) -> Value:
        """The part that a particle takes in smoothing, and its strain of volume."""
        F, flow = self.F[p], self.past[p].flow
        elastic = 0.5 * (F @ F.transpose() - ti.Matrix.identity(float, 3)).norm()
        volume = ti.log(F.determinant())
        if ti.static(self.is_sand):
            volume += self.past[p].gap
        return flow / (flow + elastic + 1e-4), volume

    @ti.kernel
    def smooth(self):  # type: ignore[no-untyped-def]
        """Average the pressure through the nodes that the last step used."""
        for node in ti.grouped(self.tension):
            self.tension[node] = 0
        for p in self.x:
            base, _, w = stencil((self.x[p] - self.dt * self.v[p]) * self.cells)
            part, volume = self.smoothing_share(p)
            for offset in ti.static(ti.grouped(ti.ndrange(3, 3, 3))):
                self.tension[base + offset] += weight_of(w, offset) * part * ti.Vector([volume, 1])
        for p in self.x:
            base, _, w = stencil((self.x[p] - self.dt * self.v[p]) * self.cells)
            part, volume = self.smoothing_share(p)
            excess = 0.0
            for offset in ti.static(ti.grouped(ti.ndrange(3, 3, 3))):
                node = self.tension[base + offset]
                if node[1] > 0:
                    excess += weight_of(w, offset) * (node[0] / node[1] - volume)
            self.F[p] = self.F[p] * ti.exp(ti.math.clamp(part * excess, -1, 1) / 3)
            self.past[p].flow = 0
