// The core is the code that does not depend on a job's types. A header declares what a job calls of it, and
// the .ipp file beside that header has the definitions; core.ipp lists those files.
#pragma once

// Elsewhere too, `template <class...>` on what needs no arguments spares the jobs that never use it the time
// to instantiate its containers and algorithms.

/// Marks a definition in an .ipp file. With `MAPFOLD_COMPILED` it is built once, from core.cpp.
#ifdef MAPFOLD_COMPILED
#define MAPFOLD_CORE
#else
#define MAPFOLD_CORE inline
#endif

/// Marks both the declaration and the definition of a function that only some jobs call. From the headers
/// alone it is a template with no arguments, so it and all that it uses are instantiated only for those jobs.
/// The helpers behind it are `template <class...>` for the same reason, and pass that pack on to one another.
#ifdef MAPFOLD_COMPILED
#define MAPFOLD_OPTIONAL
#else
#define MAPFOLD_OPTIONAL template <class...>
#endif

/// These enclose code that runs once for a run, a file or a batch, and never for a record. Where each job
/// builds the core anew, g++ optimises that code for size and skips its slowest passes. It inlines none of it
/// into other code, so no standard header may be first included between them.
#if defined(__OPTIMIZE__) && !defined(__clang__) && !defined(MAPFOLD_COMPILED)
// clang-format off
#define MAPFOLD_BEGIN_COLD _Pragma("GCC push_options") \
    _Pragma("GCC optimize(\"Os,no-expensive-optimizations,no-schedule-insns2,no-gcse,no-tree-pta\")") \
    _Pragma("GCC optimize(\"no-tree-pre,no-tree-vrp,no-tree-dominator-opts,no-tree-loop-optimize\")")
// clang-format on
#define MAPFOLD_END_COLD _Pragma("GCC pop_options")
#else
#define MAPFOLD_BEGIN_COLD
#define MAPFOLD_END_COLD
#endif

namespace mapfold::detail {

/// Whether this build can have the Spark driver, which CMake makes and installs. One that cannot leaves out
/// what only a cluster's tasks need.
#if defined(MAPFOLD_COMPILED) || __has_include(<mapfold/cluster/driver_files.inc>)
inline constexpr bool may_use_cluster = true;
#else
inline constexpr bool may_use_cluster = false;
#endif

} // namespace mapfold::detail
