/* The schema of what a particle keeps besides its motion and its material's state:
 *
 *   field(index, prefix, name in a checkpoint, numbers, the traits of the bodies that have it)
 *
 * A field is then allocated, re-binned, migrated, cached and stored with its particle. Each step
 * calls its <prefix>_advance: see physics/transfer/fields.h. */
#ifndef MPM_MODEL_PARTICLE_FIELDS_H
#define MPM_MODEL_PARTICLE_FIELDS_H

/* What a material asks of the solver. The schemas say which fields and channels each brings. */
enum {
  MPM_USES_VOLUME_FRACTION = 1, /* its _deform uses the volume fraction that the grid measures */
  MPM_SMOOTHED = 2, /* its plastic flow is isochoric, and would lock without smoothing */
  /* The method and the scene give the rest. */
  MPM_HELD = 4,
  MPM_F_BAR = 8,    /* it is elastic and nearly incompressible, and would lock without F-bar */
  MPM_SURFACE = 16, /* its particles know where its surface is */
  MPM_SPRINGS = 32, /* it meets walls and colliders through springs, as all of its field then do */
  MPM_DISSIPATES = 64,    /* it yields or breaks, or its viscosity matters */
  MPM_SPRINGS_WORK = 128, /* a surface has friction, or moves */
  MPM_MAY_LEAVE = 256,    /* a wall is open */
  MPM_AXISYMMETRIC = 512,
  MPM_IN_REGIONS = 1024,      /* the scene has grips or loads */
  MPM_SMOOTHED_TWICE = 2048,  /* in place of MPM_SMOOTHED, for a metal on a held grid */
  MPM_HAS_WATER_TABLE = 4096, /* the table's pressure acts on it */
  MPM_HAS_PORE_WATER = 8192,
  MPM_SEEPS = 16384,     /* its pore water can, or it is open water beside that */
  MPM_WRAPS = 1 << 20,   /* a wall is Periodic */
  MPM_ABSORBED = 1 << 21 /* it meets an Absorbing wall through dashpots */
};

/* What a particle was as it passed an open wall. */
enum { OUTFLOW_MASS, OUTFLOW_TIME, OUTFLOW_DISSIPATION, OUTFLOW_VELOCITY };

/* The table's pressure at a particle; the work that this has done, in a unit of initial volume; and
 * its change over a cell. */
enum { TABLE_PRESSURE, TABLE_WORK, TABLE_GRADIENT };

enum {
  PORE_SATURATED,   /* 1 or 0 */
  PORE_EXCESS,      /* over the table's pressure */
  PORE_DISSIPATION, /* by seepage, in a unit of initial volume */
  PORE_STRAIN,      /* in this hold */
  PORE_EXPOSURE,    /* to a drained surface */
  PORE_TIME,        /* since the last seepage */
  PORE_SWEEPS,      /* of the seepage under way */
  PORE_CHANGE,      /* in the last of those */
  PORE_NUMBERS
};

// clang-format off
#define MPM_PARTICLE_FIELDS(field)                                                                 \
  field(MPM_REGION_SEED, region_seed, "RegionSeed", 2, MPM_IN_REGIONS) \
  field(MPM_DISSIPATION, dissipation, "Dissipation", 1, MPM_DISSIPATES) \
  field(MPM_UNSMOOTHED_STRAIN, unsmoothed_strain, "UnsmoothedStrain", 1, MPM_SMOOTHED | MPM_SMOOTHED_TWICE) \
  field(MPM_HELD_DISPLACEMENT, held_displacement, "HeldDisplacement", dimension, MPM_HELD) \
  field(MPM_UNAVERAGED_EXPANSION, unaveraged_expansion, "UnaveragedExpansion", 1, MPM_F_BAR) \
  field(MPM_WATER_TABLE, water_table, "WaterTable", TABLE_GRADIENT + dimension, MPM_HAS_WATER_TABLE) \
  field(MPM_PORE_WATER, pore_water, "PoreWater", PORE_NUMBERS, MPM_HAS_PORE_WATER) \
  field(MPM_LIGHT_NODES, light_nodes, "LightNodes", 2 * dimension - 1, MPM_SPRINGS) \
  field(MPM_SURFACE_VECTOR, surface_vector, "SurfaceVector", dimension, MPM_SURFACE) \
  field(MPM_PRESSURE_RESIDUAL, pressure_residual, "PressureResidual", 1, MPM_SMOOTHED_TWICE) \
  field(MPM_PRESSURE_GRADIENT, kept_gradient, "PressureGradient", dimension, MPM_SMOOTHED_TWICE) \
  field(MPM_RESIDUAL_GRADIENT, kept_gradient, "ResidualGradient", dimension, MPM_SMOOTHED_TWICE) \
  field(MPM_CONTACT_SPRINGS, contact_springs, "ContactSprings", dimension * (dimension + 2), MPM_SPRINGS) \
  field(MPM_SPRING_WORKS, spring_works, "SpringWorks", 2, MPM_SPRINGS_WORK) \
  field(MPM_PERIOD_SHIFT, period_shift, "PeriodShift", dimension, MPM_WRAPS) \
  field(MPM_DASHPOTS, dashpots, "Dashpots", dimension * (dimension + 1), MPM_ABSORBED) \
  field(MPM_OUTFLOW, outflow, "Outflow", OUTFLOW_VELOCITY + dimension, MPM_MAY_LEAVE) \
  field(MPM_INITIAL_RADIUS, initial_radius, "InitialRadius", 1, MPM_AXISYMMETRIC)
// clang-format on

#define MPM_PARTICLE_FIELD_INDEX(index, ...) index,
enum { MPM_NO_FIELD = -1, MPM_PARTICLE_FIELDS(MPM_PARTICLE_FIELD_INDEX) MPM_PARTICLE_FIELD_COUNT };

#endif
