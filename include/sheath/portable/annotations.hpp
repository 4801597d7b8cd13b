// Annotations are for `sheath verify`, which brings its own definitions. A compiler ignores them.
// Provides: __requires __global_requires __assume __ensures __invariant __global_invariant
#ifndef __implies
#define __requires(...) ((void)0)
#define __global_requires(...) ((void)0)
#define __assume(...) ((void)0)
#define __ensures(...) ((void)0)
#define __invariant(...) ((void)0)
#define __global_invariant(...) ((void)0)
#endif
