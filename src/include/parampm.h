/* ParaMPM: a material point method (MLS-MPM) simulator. This header is its whole C API.
 *
 * Describe a scene, give it to a simulation, seek to a frame and read what is there:
 *
 *   mpm_block_def block;  mpm_block_def_init(&block, sizeof block);
 *   mpm_run_def run;      mpm_run_def_init(&run, sizeof run);
 *   mpm_scene* scene;     mpm_scene_create_block(&block, &scene, &error);
 *   mpm_sim* sim;         mpm_sim_create(&sim, &error);
 *   mpm_sim_configure(sim, scene, &run, &error);
 *   mpm_sim_seek(sim, 40, NULL, &error);
 *   mpm_sim_read(sim, MPM_FIELD_POSITION, MPM_FLOAT64, xyz, 3 * count, &error);
 *
 * A frame is a function of the scene, the run settings and its number. For one backend, precision
 * and instruction set it has the same bits in whatever order frames are visited, at any thread
 * count. Units are any consistent set. 2D is plane strain in x-y, one unit thick, or axisymmetric:
 * every z given is ignored, and every z returned is zero.
 *
 * The library never exits, aborts or prints, and has no mutable global. One handle belongs to one
 * thread at a time; different handles are independent.
 *
 * A struct that begins with `size` only ever grows at its end. Fill it with its _init call, passing
 * sizeof, and a program keeps working with later versions of the library. */
#ifndef PARAMPM_H
#define PARAMPM_H

#include <stddef.h>
#include <stdint.h>

#if defined(MPM_BUILDING_SHARED) && defined(__GNUC__)
#define MPM_API __attribute__((visibility("default")))
#else
#define MPM_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The library's version, as "major.minor.patch". */
MPM_API const char* mpm_version(void);

/* ---- Errors ------------------------------------------------------------------------------- */

typedef enum mpm_status {
  MPM_OK = 0,
  MPM_INVALID = 1,        /* an argument or setting is outside its range */
  MPM_OVER_LIMIT = 2,     /* too many frames, steps a frame or bytes */
  MPM_OUT_OF_MEMORY = 3,  /* an allocation failed, or would have passed the memory limit */
  MPM_UNAVAILABLE = 4,    /* the backend or instruction set cannot run here */
  MPM_UNSTABLE = 5,       /* the time step is too long, or the run diverged */
  MPM_DEVICE_FAILURE = 6, /* a call to the GPU failed */
  MPM_CANCELLED = 7,      /* a progress callback stopped the call */
  MPM_OUT_OF_TIME = 8,    /* the time limit stopped a seek */
  MPM_FILE_FAILURE = 9    /* a file cannot be written or read, is damaged, or is too new */
} mpm_status;

/* A call that does not return MPM_OK leaves the cause and the cure here, naming settings as
 * ParaView does (TimeStep for time_step). Pass NULL to do without. */
typedef struct mpm_error {
  char message[512];
} mpm_error;

/* ---- Limits ------------------------------------------------------------------------------- */

#define MPM_MAX_FRAMES 100000 /* after frame 0 */
#define MPM_MAX_STEPS_PER_FRAME 1000000
#define MPM_MAX_CELLS 65536 /* along one axis */
#define MPM_MAX_PARTICLES 2147483647
#define MPM_MAX_PARTICLES_PER_CELL 4096
#define MPM_MAX_BODIES 256   /* emitters included */
#define MPM_MAX_COLLIDERS 32 /* grips included */
#define MPM_MAX_GAUGES 64
#define MPM_MAX_LOADS 32
#define MPM_MAX_WATER_TABLES 8
#define MPM_MAX_CURVE_ROWS 100000     /* of a HardeningCurve */
#define MPM_MAX_COLLIDER_AREA 1000000 /* in faces of cells, of what can come within the walls */
#define MPM_MAX_NAME 200              /* bytes */
#define MPM_MAX_PATH 4000             /* bytes */
#define MPM_MAX_THREADS 1024
#define MPM_MAX_RANKS 65536
/* Every quantity is within this magnitude, and one that must be positive is at least its inverse.
 */
#define MPM_MAX_MAGNITUDE 1e15

/* ---- Scenes ------------------------------------------------------------------------------- */

typedef struct mpm_scene mpm_scene;

/* What a wall or a collider does to material that touches it. Separate lets it leave but not enter,
 * and Slip lets it do neither; both have Coulomb friction. Stick holds it fast. The rest are for
 * walls alone. Open removes what passes. Periodic is for both walls of an axis, and joins them.
 * Absorbing takes up waves. Those two need Accurate. */
typedef enum mpm_contact {
  MPM_SEPARATE = 0,
  MPM_SLIP = 1,
  MPM_STICK = 2,
  MPM_OPEN = 3,
  MPM_PERIODIC = 4,
  MPM_ABSORBING = 5
} mpm_contact;

/* A consistent set of units: of length, mass and time. */
typedef enum mpm_units { MPM_UNITS_SI = 0, MPM_UNITS_MM_T_S = 1, MPM_UNITS_MM_KG_MS = 2 } mpm_units;

typedef struct mpm_column {
  const char* name;
  const double* values; /* NaN where a cell is empty */
} mpm_column;

/* A box of walls, with a grid node on its lower corner. The walls stand where they are given, and
 * at least a cell apart. Under Classic an extent grows to a whole number of cells. */
typedef struct mpm_scene_def {
  size_t size;
  int64_t dimension; /* 2 or 3 (3) */
  /* All zero: the box around all that is added, grown on every side by half its largest extent. */
  double lower[3], upper[3];
  double cell_size;           /* 0 gives about 50,000 particles, or suits the points given (0) */
  double gravity[3];          /* (0, -9.8, 0) */
  int64_t particles_per_cell; /* where a surface is filled or emits; 0 is 2^dimension (0) */
  mpm_contact walls[6];       /* XMin, XMax, YMin, YMax, ZMin, ZMax (Separate) */
  double wall_friction;       /* (0) */
  /* What the units in a table's names are converted to, and what messages show. It changes no other
   * value (SI). */
  mpm_units units;
  /* 1 revolves a 2D scene about the line x = 0, and needs Accurate. What lies at x < 0 is left out.
   * Masses, energies and forces are of whole rings, but the volumes given are areas (0). */
  int64_t axisymmetric;
  /* The motion of an outcrop of the rock below, in a table like a collider's. It comes in through
   * the wall under gravity, which must be Absorbing (NULL). */
  const mpm_column* base_motion;
  int64_t base_motion_columns, base_motion_rows;
} mpm_scene_def;

/* One of a material's parameters, such as {"Stiffness", 400}. One that has several numbers is given
 * by repeating its name, with the numbers in order. There are two, and mpm_material_parameter lists
 * neither: Metal's HardeningCurve, which is pairs of plastic strain and true stress, and
 * Johnson-Cook's five DamageConstants. */
typedef struct mpm_parameter {
  const char* name;
  double value;
} mpm_parameter;

/* The nth material's name, or NULL past the last. */
MPM_API const char* mpm_material_name(int n);
/* A material's nth parameter with its default, in SI. The name is NULL past the last. */
MPM_API mpm_parameter mpm_material_parameter(const char* material, int n);

/* A surface. It may have holes, flipped faces, unwelded seams and parts that overlap.
 *
 * 3D uses the triangles. In 2D a body is the region that its triangles cover, or if there are none
 * that its segments enclose. A collider or an emitter is its segments, and its triangles cut at
 * their middle z, or their outline if they are flat. */
typedef struct mpm_mesh {
  const double* points; /* x, y, z of each */
  int64_t point_count;
  const int64_t* triangles; /* three points' indices each */
  int64_t triangle_count;
  const int64_t* segments; /* two each */
  int64_t segment_count;
} mpm_mesh;

/* Elevations on a map, with z up: that of column i and row j is heights[i + j * counts[0]], at
 * origin + (i, j) * spacing. A spacing may be negative. NaN is no data. */
typedef struct mpm_raster {
  const double* heights; /* NULL is no raster */
  int64_t counts[2];
  double origin[2], spacing[2];
} mpm_raster;

/* Writes x, y, z of the velocity at each of `count` positions. Returns non-zero if it cannot. */
typedef int (*mpm_velocity_callback)(const double* positions, int64_t count, double* velocities,
                                     void* user_data);

/* Weight puts a body in equilibrium under gravity before time 0, with no displacement. Auto does so
 * for liquids and soils that rest on something. */
typedef enum mpm_initial_stress {
  MPM_INITIAL_STRESS_AUTO = 0,
  MPM_INITIAL_STRESS_NONE = 1,
  MPM_INITIAL_STRESS_WEIGHT = 2
} mpm_initial_stress;

/* Particles of one material. They fill `surface` evenly if it has points; or else stand at `count`
 * `positions`; or if that is NULL, `count` of them are spread at random through the box.
 *
 * The first two kinds are trimmed, with a warning, where they lie outside the walls, in a closed
 * collider or in a smaller body. A closed collider that has nine tenths of a body inside contains
 * it, and trims the rest. Ids run on from the body added before.
 *
 * Bodies slide on each other and part. But liquids, Snow and Sand move as one where they meet, as
 * all do under Classic. The material "Rigid" makes a free rigid body, and needs Accurate. */
typedef struct mpm_body_def {
  size_t size;
  const char* name;     /* for messages and the history; NULL or "" is "Body1" and so on */
  const char* material; /* ("Water") */
  const mpm_parameter* parameters; /* those that differ from the material's defaults */
  size_t parameter_count;
  double velocity[3];
  double angular_velocity[3]; /* radians in unit time, about the centre of mass */
  uint64_t random_seed;       /* a surface is filled with a lattice, which any but 0 jitters */
  mpm_mesh surface;
  int64_t count;
  const double* positions;  /* x, y, z of each particle */
  const double* velocities; /* x, y, z of each of `positions`, added to the body's (NULL) */
  const double* volumes;    /* of each of `positions`, in place of `volume` (NULL) */
  double volume;            /* of all `count`; 0 is the box's, or judged by the points' spacing */
  double box_origin[3];
  double box_size[3];
  /* 1 if the `count` points are just this rank's piece of the body, which is all the ranks' pieces
   * end to end. A piece may be empty. `volume` is still that of the whole body (0). */
  int64_t is_piece;
  /* A velocity that varies through a filled `surface`, and adds to the body's. mpm_sim_configure
   * calls it on the caller's thread, for a part of this rank's particles at a time (NULL). */
  mpm_velocity_callback velocity_field;
  void* user_data;
  /* Stands for that field where scenes are compared: give another field another number. */
  uint64_t velocity_field_key;
  mpm_initial_stress initial_stress; /* Classic gives none (Auto) */
  double
      friction; /* Coulomb's, against other bodies: a pair takes the lesser. A liquid has 0 (0.3) */
  const char*
      bond; /* bodies that share one are glued where they touch; NULL or "" is none (NULL) */
} mpm_body_def;

/* A rigid surface, thick, thin or open, whose motion is given. Its steady motion adds to the
 * table's.
 *
 * The table has a column Time, which must rise, and any of X, Y, Z (displacement), VelocityX ...,
 * AccelerationX ... and RotationX ... (degrees, applied about y, then x, then z). Along each axis
 * the first of displacement, velocity and acceleration that is there is used, and is linear between
 * rows. Before the first row and after the last, the table holds still. Letter case, spaces,
 * underscores, unrelated columns and rows of NaN are ignored. Another column that looks like motion
 * is refused. A unit in a name, as in "X (mm)" or "AccelerationX (g)", is converted to the scene's
 * units, or refused if unknown. mpm_sim_configure refuses a conversion where the densities cannot
 * be in those units. */
typedef struct mpm_collider_def {
  size_t size;
  const char* name; /* in the history, so each has its own; NULL or "" is "Collider1" and so on */
  mpm_mesh surface;
  mpm_contact contact; /* (Separate) */
  double friction;     /* (0) */
  double velocity[3];
  double angular_velocity[3]; /* radians in unit time */
  const double* center;       /* x, y, z that it turns about; NULL is the middle of its bounds */
  const mpm_column* motion;
  int64_t motion_columns, motion_rows;
  /* In place of `surface`, in 3D with gravity down z. It is cut to the walls, averaged over about a
   * cell, and continued where it has no data. Bounds that are left at zero stand on its edges. */
  mpm_raster terrain;
} mpm_collider_def;

/* A surface that gives off a stream of density x area x speed, where the area is as seen along the
 * velocity. It is numbered among the bodies. Its particles take new ids as they appear.
 *
 * It displaces liquid. Where there is no room it gives off nothing, with a warning and a gap among
 * the ids. */
typedef struct mpm_emitter_def {
  size_t size;
  const char* name;
  const char* material; /* any but "Rigid" ("Water") */
  const mpm_parameter* parameters;
  size_t parameter_count;
  mpm_mesh surface;
  double velocity[3]; /* (0, -1, 0) */
  double start_time;  /* (0) */
  double stop_time;   /* 0 is never (0) */
  double friction;    /* as a body's (0.3) */
  const char* bond;   /* likewise (NULL) */
} mpm_emitter_def;

/* Takes the material that is in a closed region at time 0, and moves it as a collider would move.
 * Along an axis that is not held the material is free. The history has its Force and Torque, as a
 * collider's. It needs Accurate. */
typedef struct mpm_grip_def {
  size_t size;
  const char* name; /* in the history, so each has its own; NULL or "" is "Grip1" and so on */
  mpm_mesh region;
  int64_t held_axes[3]; /* (1, 1, 1) */
  double velocity[3];
  double angular_velocity[3]; /* radians in unit time */
  const double* center;       /* x, y, z that it turns about; NULL is the middle of its bounds */
  const mpm_column* motion;   /* as a collider's */
  int64_t motion_columns, motion_rows;
} mpm_grip_def;

/* Acts on the material that is in a closed region at time 0, wherever that goes. It needs Accurate,
 * and a pressure needs a solid or a soil that fills a surface. */
typedef struct mpm_load_def {
  size_t size;
  const char* name; /* for messages; NULL or "" is "Load1" and so on */
  mpm_mesh region;
  double pressure; /* on the free surface there, and turning with it (0) */
  double force[3]; /* the total, spread over its mass (0, 0, 0) */
  /* Columns Time and Factor, which scales both and is linear between rows. Before the first row and
   * after the last it holds. With none it is 1 (NULL). */
  const mpm_column* ramp;
  int64_t ramp_columns, ramp_rows;
} mpm_load_def;

/* Sets the pore pressure of the Sand below it at time 0. It needs Accurate, and gravity. */
typedef struct mpm_water_table_def {
  size_t size;
  const char* name; /* for messages; NULL or "" is "WaterTable1" and so on */
  mpm_mesh surface; /* taken as a collider's is */
} mpm_water_table_def;

/* A point at which the history records the material. It changes no frame, so those in memory and on
 * disk are kept when one is added or moved, and the next seek visits each to read it. */
typedef struct mpm_gauge_def {
  size_t size;
  const char* name; /* in the history, so each has its own; NULL or "" is "Gauge1" and so on */
  double position[3];
  int64_t follow; /* 1 goes with the material that is there at time 0; 0 is fixed in space (0) */
} mpm_gauge_def;

/* The falling block: a fluid of density 1 in the unit box, with walls two cells inside its lower
 * faces and three inside its upper ones. */
typedef struct mpm_block_def {
  size_t size;
  int64_t dimension;       /* (2) */
  double stiffness;        /* bulk modulus (400) */
  int64_t particle_count;  /* (2048) */
  int64_t grid_resolution; /* cells along a side of the unit box, from 8 (64) */
  double block_origin[3];  /* (0.35, 0.45, 0.35) */
  double block_size[3];    /* (0.3, 0.3, 0.3) */
  double velocity[3];      /* (0, 0, 0) */
  double gravity[3];       /* (0, -9.8, 0) */
  uint64_t random_seed;    /* (0) */
} mpm_block_def;

MPM_API void mpm_scene_def_init(mpm_scene_def* def, size_t size);
MPM_API void mpm_body_def_init(mpm_body_def* def, size_t size);
MPM_API void mpm_collider_def_init(mpm_collider_def* def, size_t size);
MPM_API void mpm_emitter_def_init(mpm_emitter_def* def, size_t size);
MPM_API void mpm_grip_def_init(mpm_grip_def* def, size_t size);
MPM_API void mpm_load_def_init(mpm_load_def* def, size_t size);
MPM_API void mpm_water_table_def_init(mpm_water_table_def* def, size_t size);
MPM_API void mpm_gauge_def_init(mpm_gauge_def* def, size_t size);
MPM_API void mpm_block_def_init(mpm_block_def* def, size_t size);

/* On failure *scene is NULL. */
MPM_API mpm_status mpm_scene_create(const mpm_scene_def* def, mpm_scene** scene, mpm_error* error);
MPM_API mpm_status mpm_scene_create_block(const mpm_block_def* def, mpm_scene** scene,
                                          mpm_error* error);
/* Each copies all that it needs. On failure the scene is as it was. What depends on the grid or on
 * the other parts is checked by mpm_sim_configure. */
MPM_API mpm_status mpm_scene_add_body(mpm_scene* scene, const mpm_body_def* def, mpm_error* error);
MPM_API mpm_status mpm_scene_add_collider(mpm_scene* scene, const mpm_collider_def* def,
                                          mpm_error* error);
MPM_API mpm_status mpm_scene_add_emitter(mpm_scene* scene, const mpm_emitter_def* def,
                                         mpm_error* error);
MPM_API mpm_status mpm_scene_add_grip(mpm_scene* scene, const mpm_grip_def* def, mpm_error* error);
MPM_API mpm_status mpm_scene_add_load(mpm_scene* scene, const mpm_load_def* def, mpm_error* error);
MPM_API mpm_status mpm_scene_add_water_table(mpm_scene* scene, const mpm_water_table_def* def,
                                             mpm_error* error);
MPM_API mpm_status mpm_scene_add_gauge(mpm_scene* scene, const mpm_gauge_def* def,
                                       mpm_error* error);
MPM_API void mpm_scene_destroy(mpm_scene* scene);

/* ---- Surfaces from maps ------------------------------------------------------------------- */

/* The mass that lies on `ground`, which is its slip surface: up to `surface`, or if there is none
 * to `thickness`. Thicknesses are vertical. The two rasters need not have the same pixels. */
typedef struct mpm_slide_def {
  size_t size;
  mpm_raster ground, surface;
  mpm_mesh outline;     /* in plan, taken as a 2D body's region is; with no points, everywhere */
  double thickness;     /* (0) */
  double min_thickness; /* what lies thinner under `surface` is left out (0) */
} mpm_slide_def;

MPM_API void mpm_slide_def_init(mpm_slide_def* def, size_t size);

/* A closed surface round the mass, for a body, and its volume. Pass NULL to do without that. */
MPM_API mpm_status mpm_mesh_create_slide(const mpm_slide_def* def, mpm_mesh* mesh, double* volume,
                                         mpm_error* error);
/* An open one, as for a water table. Both thin a fine raster, and on failure leave *mesh empty. */
MPM_API mpm_status mpm_mesh_create_sheet(const mpm_raster* raster, mpm_mesh* mesh,
                                         mpm_error* error);
/* Frees what one of those two made, and nothing else. */
MPM_API void mpm_mesh_destroy(mpm_mesh* mesh);

/* ---- Run settings ------------------------------------------------------------------------- */

typedef enum mpm_backend {
  MPM_BACKEND_AUTO = 0,
  MPM_BACKEND_SERIAL = 1,
  MPM_BACKEND_OPENMP = 2,
  MPM_BACKEND_CUDA = 3,
  MPM_BACKEND_OPENCL = 4
} mpm_backend;

/* Which build of the OpenMP kernel runs. Auto is the widest that the processor has. */
typedef enum mpm_instruction_set {
  MPM_INSTRUCTIONS_AUTO = 0,
  MPM_INSTRUCTIONS_BASELINE = 1,
  MPM_INSTRUCTIONS_AVX2 = 2,
  MPM_INSTRUCTIONS_AVX512 = 3
} mpm_instruction_set;

typedef enum mpm_precision { MPM_SINGLE = 0, MPM_DOUBLE = 1 } mpm_precision;

/* Accurate holds the grid between remaps and has mirror walls, so that its answer does not depend
 * on the time step. Classic is the textbook MLS-MPM, with a remap at every step. */
typedef enum mpm_method { MPM_ACCURATE = 0, MPM_CLASSIC = 1 } mpm_method;

/* Adaptive takes the smaller of time_step and the stable step. Fixed takes time_step, or fails with
 * MPM_UNSTABLE. Both shorten the steps of a frame evenly to land on its end. */
typedef enum mpm_time_stepping { MPM_ADAPTIVE = 0, MPM_FIXED = 1 } mpm_time_stepping;

/* Called on the caller's thread, several times a second, with the part done, from 0 to 1. Return
 * non-zero to cancel. It must not destroy the simulation, and is refused if it configures, seeks or
 * reads it. */
typedef int (*mpm_progress_callback)(double fraction, void* user_data);

typedef struct mpm_run_def {
  size_t size;
  mpm_backend backend;
  mpm_instruction_set instruction_set;
  mpm_precision precision;
  mpm_time_stepping time_stepping;
  double time_step;      /* with Adaptive, 0 is no cap (0) */
  double duration;       /* the last frame is the last one within it (2) */
  double frame_interval; /* 0 is duration / 200 (0) */
  int64_t threads;       /* the most to use; 0 is OpenMP's default, every core (0) */
  double cache_limit;    /* MiB of checkpoints, which make going back quick (1024) */
  double memory_limit;   /* MiB, checkpoints aside; 0 is half the machine's or cgroup's (0) */
  /* Where frames are kept on disk, for this process and later ones; NULL or "" is nowhere (NULL).
   * A seek starts from the nearest frame there, and writes those that it computes. Trouble with the
   * disk is a warning. A library built without zlib refuses one, with MPM_UNAVAILABLE. */
  const char* checkpoint_directory;
  /* MiB that checkpoints may take there, though each scene keeps its furthest. 0 only reads them
   * (10240). */
  double disk_limit;
  /* Of set-up: only mpm_sim_configure calls it. A seek has its own (NULL). */
  mpm_progress_callback progress;
  void* user_data;
  mpm_method method; /* (Accurate) */
  /* Local damping, from 0 to 0.9, for Accurate alone. It stills vibration, at a ratio of damping /
   * pi, and leaves steady motion and free fall alone (0). */
  double damping;
  /* From 1 to 1e12. It multiplies inertia and not weight, so a slow process takes fewer steps, by
   * its square root. KineticEnergy and Momentum are of the scaled inertia (1). */
  double mass_scaling;
  /* 1 splits the particles of a solid that stretch and merges those that crowd, under Accurate. The
   * count then changes, and ids have gaps: read them as MPM_INT64 (1).
   */
  int64_t adaptive_particles;
  /* From 0.01 to 100. It divides the strength of soils, to find a factor of safety (1). */
  double strength_factor;
} mpm_run_def;

MPM_API void mpm_run_def_init(mpm_run_def* def, size_t size);

/* The frames that these settings give any scene, as mpm_info will. */
MPM_API mpm_status mpm_run_frames(const mpm_run_def* run, int64_t* frame_count,
                                  double* frame_interval, mpm_error* error);

/* ---- Simulations -------------------------------------------------------------------------- */

typedef struct mpm_sim mpm_sim;

MPM_API mpm_status mpm_sim_create(mpm_sim** sim, mpm_error* error);
MPM_API void mpm_sim_destroy(mpm_sim* sim);

typedef enum mpm_reduction { MPM_REDUCE_SUM = 0, MPM_REDUCE_MAX = 1 } mpm_reduction;

typedef struct mpm_message {
  void* data;
  size_t bytes; /* 0 is no message */
} mpm_message;

/* The processes that share a simulation, and how they talk. parampm_mpi.h fills it from an
 * MPI_Comm. All ranks make each of the two calls together, and neither may fail. */
typedef struct mpm_ranks_def {
  size_t size;
  int64_t rank, rank_count; /* (0, 1) */
  /* The same among those on this machine, which share its cores, memory and GPUs (0, 1). */
  int64_t machine_rank, machine_rank_count;
  void* context; /* is passed to both */
  /* Makes each value the sum, or the most, of what all the ranks have there. */
  void (*reduce)(void* context, mpm_reduction how, int64_t* values, int64_t count);
  /* Sends sends[r] to each rank r, and fills receives[r] from it. The lengths match. */
  void (*exchange)(void* context, const mpm_message* sends, const mpm_message* receives);
} mpm_ranks_def;

MPM_API void mpm_ranks_def_init(mpm_ranks_def* def, size_t size);

/* Makes one rank's handle on a simulation that they all share. Each holds and reads only its own
 * particles, while the history is of them all. A frame's bits then depend on the rank count too.
 *
 * Every rank must call this, and all that configures, seeks, reads particles, saves or loads, in
 * the same order and with the same settings and scene, but for bodies in pieces. If such a call
 * fails on one rank it fails on all, with one status and message. Threads and the limits on memory
 * are each rank's own. A machine's ranks take its GPUs in turn. */
MPM_API mpm_status mpm_sim_create_shared(const mpm_ranks_def* ranks, mpm_sim** sim,
                                         mpm_error* error);

/* Checks the settings and limits, fills the bodies and chooses the backend. The scene may then be
 * destroyed. One with the same content as the last is not filled again. Frames already computed are
 * kept if they would come out the same, as when nothing changed but threads, gauges, the limits, or
 * the duration at one frame interval. On failure the simulation is as it was. */
MPM_API mpm_status mpm_sim_configure(mpm_sim* sim, const mpm_scene* scene, const mpm_run_def* run,
                                     mpm_error* error);

typedef struct mpm_seek_def {
  size_t size;
  /* Is called before each frame, and ten times a second within one. Ranks need not all have one,
   * and call theirs at different moments, so it must not wait for another rank (NULL). */
  mpm_progress_callback progress;
  void* user_data;
  /* A jump stops at the first frame boundary past this many seconds, or in the middle of a frame a
   * quarter later; 0 is never (0). It always gains a frame. A seek to a neighbour of the current
   * frame, or of the one last asked for, is never cut. */
  double time_limit;
} mpm_seek_def;

MPM_API void mpm_seek_def_init(mpm_seek_def* def, size_t size);

/* The frame shown at a time: the last at or before it, within rounding, clamped to the run. */
MPM_API int64_t mpm_sim_frame_at(const mpm_sim* sim, double time);

/* Makes `frame` current, computing from the nearest checkpoint. `options` may be NULL.
 * After MPM_CANCELLED or MPM_OUT_OF_TIME the last frame finished is current, and seeking again goes
 * on from it. (A cancel goes back to the nearest checkpoint if memory_limit has no room for a copy
 * of the particles, and leaves none while InitialStress is still being found.) After any other
 * failure mpm_info.frame says which frame is current, if any, and earlier frames can still be
 * sought. */
MPM_API mpm_status mpm_sim_seek(mpm_sim* sim, int64_t frame, const mpm_seek_def* options,
                                mpm_error* error);

/* About how many seconds of real time that seek would compute for, by mpm_info's estimate: 0 for a
 * frame that is kept in memory or on disk. A rank may ask alone, and has its own answer. */
MPM_API double mpm_sim_seek_seconds(const mpm_sim* sim, int64_t frame);

typedef struct mpm_info {
  size_t size;
  mpm_backend backend;                 /* the one chosen, never Auto */
  mpm_instruction_set instruction_set; /* likewise; Baseline unless the backend is OpenMP */
  int64_t threads;                     /* in use: a small scene takes fewer than it may */
  int64_t dimension;
  double lower[3], upper[3]; /* where the walls stand */
  double cell_size;
  int64_t frame_count;   /* frame 0 included; 0 before the simulation is configured */
  double frame_interval; /* frame n is at time n * frame_interval */
  int64_t frame;         /* the current one, or -1 */
  double time;
  int64_t particle_count;    /* in the current frame, or else in frame 0 */
  int64_t steps;             /* from time 0 to the current frame */
  double time_step;          /* the last taken; at frame 0, the first to come */
  double grid_mass;          /* what the nodes held in the last step, a check on the transfer */
  int64_t memory_bytes;      /* held now on the host, checkpoints aside */
  int64_t peak_memory_bytes; /* the most that has been */
  int64_t checkpoint_bytes;
  int64_t device_bytes; /* the most held on the GPU */
  int64_t collider_count;
  double particle_radius; /* of a ball, or in 2D a disc, with a particle's mean initial volume */
  int64_t loaded_frame;   /* the one last read from a file, or -1 */
  /* 1 once frames have been read that another backend, instruction set, rank count or release
   * computed. The bits may then differ from those of an unbroken run. */
  int64_t loaded_from_elsewhere;
  int64_t rank, rank_count;
  /* Where ranks share it, a current frame's particle_count and all bytes are this rank's own. */
  int64_t total_particle_count;
  int64_t halo_bytes; /* of grid nodes sent to other ranks, in all the steps computed so far */
  /* Of real time, to compute every frame. It is rough until some have been, and then goes by those.
   * For a GPU it is until then the processor's time. */
  double estimated_seconds;
  /* Rows of the history stay as they were read until this changes, or the simulation is configured.
   * It changes when frames that came from elsewhere are computed again, or replace our own. */
  int64_t history_revision;
} mpm_info;

/* Pass sizeof *info. */
MPM_API void mpm_sim_info(const mpm_sim* sim, mpm_info* info, size_t size);

/* A few lines for people: backend and why, threads, size, mass, step, memory and the time to run.
 * The text is the simulation's, and lasts until its next call. Its wording may change. */
MPM_API const char* mpm_sim_describe(mpm_sim* sim);

/* Takes the oldest warning not yet taken, or returns NULL. The text lasts as above. */
MPM_API const char* mpm_sim_next_warning(mpm_sim* sim);

/* ---- Files -------------------------------------------------------------------------------- */

/* Writes the current frame and its history as one file, which appears whole or not at all. It will
 * replace a checkpoint or an empty file, and nothing else. */
MPM_API mpm_status mpm_sim_save(mpm_sim* sim, const char* path, mpm_error* error);

/* Makes a file's frame current, and seeking goes on from there. The file is one that mpm_sim_save
 * wrote, or one in a checkpoint directory. It does not hold the scene, so configure that first,
 * with the same method, damping, precision, time step and frame interval; any other gives
 * MPM_INVALID. A file from before there was a choice of method opens under either. After a failure
 * mpm_info.frame says which frame is current, if any. */
MPM_API mpm_status mpm_sim_load(mpm_sim* sim, const char* path, mpm_error* error);

/* ---- The current frame's particles -------------------------------------------------------- */

/* Fields are numbered from 0 with no gaps, and later versions add more. */
typedef enum mpm_field {
  MPM_FIELD_POSITION = 0,     /* 3 components */
  MPM_FIELD_ID = 1,           /* whole numbers */
  MPM_FIELD_VELOCITY = 2,     /* 3 components */
  MPM_FIELD_VOLUME_RATIO = 3, /* J, present volume over initial volume */
  MPM_FIELD_PRESSURE = 4,     /* minus the mean Cauchy stress */
  MPM_FIELD_MASS = 5,
  MPM_FIELD_BODY = 6,         /* whole numbers: bodies and emitters, in the order added */
  MPM_FIELD_DISPLACEMENT = 7, /* 3 components */
  MPM_FIELD_STRESS = 8,       /* Cauchy: xx, yy, zz, xy, yz, xz */
  MPM_FIELD_VON_MISES = 9,
  MPM_FIELD_POINT_INDEX = 10, /* which of its body's `positions` it began at, or -1 */
  /* The next three are 0 in a material that has no such thing. */
  MPM_FIELD_PLASTIC_STRAIN = 11, /* equivalent, summed over time */
  MPM_FIELD_DAMAGE = 12,         /* from 0, whole, to 1, rubble */
  MPM_FIELD_TEMPERATURE = 13,
  MPM_FIELD_DEFORMATION_GRADIENT = 14, /* F, row by row; a liquid's is only its change of volume */
  /* Its present volume, without the gaps that open where water, sand or rubble parts. */
  MPM_FIELD_PARTICLE_VOLUME = 15,
  MPM_FIELD_PORE_PRESSURE = 16 /* 0 in dry material */
} mpm_field;

typedef enum mpm_type { MPM_FLOAT32 = 0, MPM_FLOAT64 = 1, MPM_INT32 = 2, MPM_INT64 = 3 } mpm_type;

/* The field's array name in ParaView, such as "VolumeRatio", or NULL past the last field. */
MPM_API const char* mpm_field_name(mpm_field field);
/* 0 past the last field. */
MPM_API int mpm_field_components(mpm_field field);

/* Copies a field out in id order, components interleaved. `capacity` counts values, and must be at
 * least particle_count * components. The integer types serve only fields of whole numbers. */
MPM_API mpm_status mpm_sim_read(mpm_sim* sim, mpm_field field, mpm_type type, void* values,
                                size_t capacity, mpm_error* error);
/* The same for several, in one pass, which is much quicker. Each array has `count` entries. */
MPM_API mpm_status mpm_sim_read_fields(mpm_sim* sim, int64_t count, const mpm_field* fields,
                                       const mpm_type* types, void* const* values,
                                       const size_t* capacities, mpm_error* error);

/* ---- The current frame's colliders, in the order added ------------------------------------ */

/* The 4 x 4 matrix, row by row, that takes a collider's points as given to where they are now. */
MPM_API mpm_status mpm_sim_collider_pose(const mpm_sim* sim, int64_t collider, double matrix[16],
                                         mpm_error* error);
/* How many triangles, or in 2D segments, stand for it. 0 if there is no such collider. */
MPM_API int64_t mpm_sim_collider_facets(const mpm_sim* sim, int64_t collider);
/* x, y, z of their corners now. `capacity` must be at least facets * dimension * 3. */
MPM_API mpm_status mpm_sim_read_collider(const mpm_sim* sim, int64_t collider, double* corners,
                                         size_t capacity, mpm_error* error);

/* ---- History: a row for each frame from 0 to the current one ------------------------------ */

/* Columns are numbered from 0; the name is NULL past the last. Rely on names, not numbers:
 *   Time; Steps, since time 0; Mass; Momentum; AngularMomentum, about the origin; KineticEnergy;
 *   PotentialEnergy, zero at the origin; StrainEnergy.
 *   Since time 0: PlasticWork; FrictionWork, viscosity's too; ExternalWork, of colliders, emitters,
 *   Open walls and damping; and NumericalLoss, the energy that those leave unexplained.
 *   For each of the walls WallXMin to WallZMax (WallYMax in 2D) and each collider, "Force <name>"
 *   and "Torque <name>": what the material did to it, averaged over the frame that ends at that
 *   row, the torque about its centre.
 *   For each body and emitter, "Center <name>", "Momentum <name>", "KineticEnergy <name>" and
 *   "Force <name>": that of contact on it, averaged likewise. A name that a wall, a collider or an
 *   earlier body has is followed by its number among the bodies, as in "Ball #1".
 *   For each gauge, "Pressure <name>", "Velocity <name>", "Displacement <name>",
 *   "Stress <name>" and "Level <name>", the height of a liquid's surface.
 * What is not known is NaN, as in the rows of a file that did not store that column. */
MPM_API const char* mpm_sim_history_name(const mpm_sim* sim, int column);
/* 1, 3 or 6, or 0 if there is no such column. */
MPM_API int mpm_sim_history_components(const mpm_sim* sim, const char* name);
/* `capacity` counts values, and must be at least (frame + 1) * components. */
MPM_API mpm_status mpm_sim_read_history(const mpm_sim* sim, const char* name, double* values,
                                        size_t capacity, mpm_error* error);
/* Only `count` rows, from that of frame `first`. `capacity` must be at least count * components. */
MPM_API mpm_status mpm_sim_read_history_rows(const mpm_sim* sim, const char* name, int64_t first,
                                             int64_t count, double* values, size_t capacity,
                                             mpm_error* error);

#ifdef __cplusplus
}
#endif

#endif
