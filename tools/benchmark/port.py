"""The direct port of tests/bench."""

import ctypes
from ctypes import POINTER, c_char_p, c_float, c_int32, c_int64, c_size_t, c_void_p

from library import Array, Engine, Parameter, members, parameter_list
from splash import BALL_RADIUS, BALL_VELOCITY, MATERIALS, Moment, Splash


class PortScene(ctypes.Structure):
    _fields_ = (
        *members(c_int32, "cells threads"),
        *members(c_int32 * 3, "first past"),
        *members(c_float, "dt ball_radius"),
        *members(c_float * 3, "ball_center ball_velocity"),
        *(("material", c_char_p), ("parameters", POINTER(Parameter))),
        *(("parameter_count", c_size_t), ("count", c_int64)),
        *members(c_void_p, "position velocity deformation"),
    )


class Port:
    def __init__(self, splash: Splash, engine: Engine) -> None:
        self.splash, self.threads = splash, engine.threads
        state = "fluid" if splash.kind.material == "Fluid" else "solid"
        self.function = engine.library.c[f"port_run_{state}_{splash.kind.dimension}d"]
        self.function.restype = ctypes.c_double
        self.position: Array = None

    def run(self, moment: Moment, steps: int) -> float:
        splash, material = self.splash, self.splash.kind.material
        first, past = splash.reach(moment, steps)
        self.position = moment.position.copy()
        scene = PortScene(
            cells=splash.cells,
            threads=self.threads,
            first=tuple(first),
            past=tuple(past),
            dt=splash.dt,
            ball_radius=BALL_RADIUS * splash.kind.ball,
            ball_center=tuple(splash.ball_center(moment.time)),
            ball_velocity=BALL_VELOCITY,
            material=material.encode(),
            parameters=parameter_list(MATERIALS[material]),
            parameter_count=len(MATERIALS[material]),
            count=len(self.position),
            position=self.position.ctypes.data,
            velocity=moment.velocity.ctypes.data,
            deformation=moment.deformation.ctypes.data,
        )
        return float(self.function(ctypes.byref(scene), steps))

    def positions(self) -> Array:
        return self.position[:, : self.splash.kind.dimension]
