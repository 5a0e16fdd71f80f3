"""The C API of parampm.h through ctypes, as far as the benchmark uses it."""

import ctypes
import itertools
import time
from collections.abc import Mapping, Sequence
from ctypes import POINTER, byref, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

Array = Any
Vector = c_double * 3

# Each is a backend and an instruction set.
TARGETS = {"openmp": (2, 0), "baseline": (2, 1), "avx2": (2, 2), "avx512": (2, 3), "cuda": (3, 0)}
INSTRUCTION_SETS = {1: "baseline", 2: "AVX2", 3: "AVX-512"}
FIELDS = {
    "Position": 0,
    "Velocity": 2,
    "VolumeRatio": 3,
    "Displacement": 7,
    "Stress": 8,
    "DeformationGradient": 14,
}
UNAVAILABLE = 4
ACCURATE, CLASSIC = 0, 1
SEPARATE, SLIP, STICK = 0, 1, 2


def members(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Parameter(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("value", c_double))


class Mesh(ctypes.Structure):
    _fields_ = (
        *(("points", c_void_p), ("point_count", c_int64)),
        *(("triangles", c_void_p), ("triangle_count", c_int64)),
        *(("segments", c_void_p), ("segment_count", c_int64)),
    )


# A struct that is led by its size may stop short of its later members.
class SceneDef(ctypes.Structure):
    _fields_ = (
        *(("size", c_size_t), ("dimension", c_int64), ("lower", Vector), ("upper", Vector)),
        *(("cell_size", c_double), ("gravity", Vector), ("particles_per_cell", c_int64)),
        *(("walls", c_int * 6), ("wall_friction", c_double)),
    )


class BodyDef(ctypes.Structure):
    _fields_ = (
        *(("size", c_size_t), ("name", c_char_p), ("material", c_char_p)),
        *(("parameters", POINTER(Parameter)), ("parameter_count", c_size_t)),
        *members(Vector, "velocity angular_velocity"),
        *(("random_seed", ctypes.c_uint64), ("surface", Mesh), ("count", c_int64)),
        *members(c_void_p, "positions velocities volumes"),
        *(("volume", c_double), ("box_origin", Vector), ("box_size", Vector)),
    )


class ColliderDef(ctypes.Structure):
    _fields_ = (
        *(("size", c_size_t), ("name", c_char_p), ("surface", Mesh)),
        *(("contact", c_int), ("friction", c_double)),
        *members(Vector, "velocity angular_velocity"),
        *members(c_void_p, "center motion"),
        *members(c_int64, "motion_columns motion_rows"),
    )


class BlockDef(ctypes.Structure):
    _fields_ = (
        *(("size", c_size_t), ("dimension", c_int64), ("stiffness", c_double)),
        *members(c_int64, "particle_count grid_resolution"),
        *members(Vector, "block_origin block_size velocity gravity"),
        ("random_seed", ctypes.c_uint64),
    )


class RunDef(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        *members(c_int, "backend instruction_set precision time_stepping"),
        *members(c_double, "time_step duration frame_interval"),
        ("threads", c_int64),
        *members(c_double, "cache_limit memory_limit"),
        *(("checkpoint_directory", c_char_p), ("disk_limit", c_double)),
        *members(c_void_p, "progress user_data"),
        ("method", c_int),
    )


class Info(ctypes.Structure):
    _fields_ = (
        *(("size", c_size_t), ("backend", c_int), ("instruction_set", c_int)),
        *members(c_int64, "threads dimension"),
        *(("lower", Vector), ("upper", Vector), ("cell_size", c_double)),
        *(("frame_count", c_int64), ("frame_interval", c_double)),
        *(("frame", c_int64), ("time", c_double)),
        *members(c_int64, "particle_count steps"),
        *members(c_double, "time_step grid_mass"),
        *members(c_int64, "memory_bytes peak_memory_bytes checkpoint_bytes device_bytes"),
        ("collider_count", c_int64),
    )


class UnavailableError(RuntimeError):
    """The backend or the instruction set cannot run on this machine."""


def parameter_list(parameters: Mapping[str, float]) -> Any:
    pairs = [Parameter(name.encode(), value) for name, value in parameters.items()]
    return (Parameter * len(pairs))(*pairs)


class Library:
    def __init__(self, path: Path) -> None:
        self.c = ctypes.CDLL(str(path))

    def call(self, name: str, *arguments: Any) -> None:
        error = ctypes.create_string_buffer(512)
        if status := self.c[f"mpm_{name}"](*arguments, error):
            raise (UnavailableError if status == UNAVAILABLE else RuntimeError)(
                error.value.decode()
            )

    def define(self, kind: Any, name: str, **settings: Any) -> Any:
        definition = kind()
        self.c[f"mpm_{name}_def_init"](byref(definition), c_size_t(ctypes.sizeof(kind)))
        for member, value in settings.items():
            setattr(definition, member, value)
        return byref(definition)

    def defaults(self, material: str) -> dict[str, float]:
        nth = self.c.mpm_material_parameter
        nth.restype = Parameter
        listed = (nth(material.encode(), n) for n in itertools.count())
        named = itertools.takewhile(lambda each: each.name, listed)
        return {each.name.decode(): each.value for each in named}

    def parallel_seconds(self) -> float:
        """All the time spent so far in parallel regions."""
        self.c.bench_parallel_seconds.restype = c_double
        return float(self.c.bench_parallel_seconds())

    def multiplications_a_second(self, threads: int) -> float:
        self.c.bench_multiplications_a_second.restype = c_double
        return float(self.c.bench_multiplications_a_second(threads))


@dataclass
class Surface:
    points: Array
    triangles: Array

    def as_mesh(self) -> Mesh:
        """It points into this surface's arrays."""
        self.points = np.ascontiguousarray(self.points, np.float64)
        self.triangles = np.ascontiguousarray(self.triangles, np.int64)
        return Mesh(
            self.points.ctypes.data,
            len(self.points),
            self.triangles.ctypes.data,
            len(self.triangles),
        )


class Scene:
    def __init__(self, library: Library, **settings: Any) -> None:
        """With no settings it is the falling block, as ParaView's source has it."""
        self.library, self.handle = library, c_void_p()
        if settings:
            box = library.define(SceneDef, "scene", **settings)
            library.call("scene_create", box, byref(self.handle))
        else:
            block = library.define(BlockDef, "block")
            library.call("scene_create_block", block, byref(self.handle))

    def __del__(self) -> None:
        self.library.c.mpm_scene_destroy(self.handle)

    def add_body(self, material: str, parameters: Mapping[str, float], **settings: Any) -> None:
        settings |= {"parameters": parameter_list(parameters), "parameter_count": len(parameters)}
        body = self.library.define(BodyDef, "body", material=material.encode(), **settings)
        self.library.call("scene_add_body", self.handle, body)

    def add_collider(self, surface: Surface, velocity: Sequence[float], friction: float) -> None:
        settings = {"surface": surface.as_mesh(), "velocity": Vector(*velocity)}
        collider = self.library.define(ColliderDef, "collider", friction=friction, **settings)
        self.library.call("scene_add_collider", self.handle, collider)


@dataclass(frozen=True)
class Engine:
    """What a simulation runs on."""

    library: Library
    target: str
    threads: int
    double: bool = False
    method: int = CLASSIC


class Simulation:
    """It keeps no checkpoints, and stands at frame 0."""

    def __init__(self, engine: Engine, scene: Scene, **settings: Any) -> None:
        self.library, self.handle = engine.library, c_void_p()
        self.library.call("sim_create", byref(self.handle))
        settings["backend"], settings["instruction_set"] = TARGETS[engine.target]
        settings = {"cache_limit": 0, **settings}
        settings |= {"threads": engine.threads, "precision": engine.double}
        run = self.library.define(RunDef, "run", method=engine.method, **settings)
        self.library.call("sim_configure", self.handle, scene.handle, run)
        self.seek(0)

    def __del__(self) -> None:
        self.library.c.mpm_sim_destroy(self.handle)

    def info(self) -> Info:
        info = Info()
        self.library.c.mpm_sim_info(self.handle, byref(info), c_size_t(ctypes.sizeof(info)))
        return info

    def seek(self, frame: int) -> None:
        self.library.call("sim_seek", self.handle, c_int64(frame), None)

    def time_frames(self, frames: int = 1) -> float:
        """Go on by some frames, and return the seconds that they took."""
        started = time.perf_counter()
        self.seek(self.info().frame + frames)
        return time.perf_counter() - started

    def advance(self, frames: int = 1) -> float:
        """Go on by some frames, and return the millions of particle-steps a second."""
        before = self.info()
        seconds = self.time_frames(frames)
        return float(1e-6 * before.particle_count * (self.info().steps - before.steps) / seconds)

    def peak_megabytes(self) -> float:
        return float(1e-6 * self.info().peak_memory_bytes)

    def read(self, name: str) -> Array:
        shape = self.info().particle_count, self.library.c.mpm_field_components(FIELDS[name])
        values = np.empty(shape, np.float32)
        where = c_void_p(values.ctypes.data), c_size_t(values.size)
        self.library.call("sim_read", self.handle, FIELDS[name], 0, *where)
        return values
