// GPUVerify's annotations. Every file that `sheath` reads sees these, in C++ and in OpenCL C alike.
#pragma once
#pragma clang system_header

// These are overloads that no declaration of the user's own can clash with.
#if defined(__CUDA__)
#define __SHEATH_ANNOTATION(result, name)                                                                              \
  template <class __value>                                                                                             \
  __attribute__((host, device)) result name(__value)
#elif defined(__cplusplus)
#define __SHEATH_ANNOTATION(result, name)                                                                              \
  template <class __value>                                                                                             \
  result name(__value)
#else
#define __SHEATH_ANNOTATION(result, name) __attribute__((overloadable, enable_if(1, ""))) result name(long)
#endif

/// A precondition of a kernel: proofs rely on it, and it is checked at each launch that the host code shows.
__SHEATH_ANNOTATION(void, __requires);
/// A fact that proofs rely on, and that nothing checks.
__SHEATH_ANNOTATION(void, __assume);
/// The value that the argument has in any other work-item.
__SHEATH_ANNOTATION(int, __other_int);
#undef __SHEATH_ANNOTATION

#define __global_requires(...) __requires(__VA_ARGS__)
#define __other_bool(value) (__other_int((value) != 0) != 0)
#define __implies(condition, consequence) (!(condition) || (consequence))
#define __is_pow2(value) (((value) & ((value) - 1)) == 0)
#define __mod_pow2(value, modulus) ((value) & ((modulus) - 1))
#define __add_noovfl(a, b) ((unsigned)(a) + (unsigned)(b) >= (unsigned)(a))
#define __add_noovfl_unsigned_int(a, b) (__assume(__add_noovfl(a, b)), (a) + (b))

// Invariants and other hints for a prover are not needed, and are ignored with all that they contain.
#define __invariant(...) ((void)0)
#define __global_invariant(...) ((void)0)
#define __function_wide_invariant(...) ((void)0)
#define __candidate_invariant(...) ((void)0)
#define __candidate_global_invariant(...) ((void)0)
#define __function_wide_candidate_invariant(...) ((void)0)
#define __global_assert(...) ((void)0)
#define __ensures(...) ((void)0)
#define __global_ensures(...) ((void)0)
#define __requires_fresh_array(...) ((void)0)
#define __reads_from(...) ((void)0)
#define __writes_to(...) ((void)0)
#define __read_permission(...) ((void)0)
#define __axiom(...) struct __sheath_axiom
#define __array_snapshot(...) ((void)0)
#define __barrier_invariant_1(...) ((void)0)
#define __barrier_invariant_2(...) ((void)0)
#define __barrier_invariant_3(...) ((void)0)
#define __barrier_invariant_4(...) ((void)0)
#define __barrier_invariant_5(...) ((void)0)
#define __barrier_invariant_binary_1(...) ((void)0)
#define __barrier_invariant_binary_2(...) ((void)0)

// The standard libraries use these two names, with other numbers of arguments.
#define __SHEATH_FOURTH(a, b, c, d, ...) d
#define __assert(...) __SHEATH_FOURTH(__VA_ARGS__, __assert(__VA_ARGS__), ((void)0), ((void)0), )
#define __SHEATH_ITE(condition, if_true, if_false) ((condition) ? (if_true) : (if_false))
#define __ite(...) __SHEATH_FOURTH(__VA_ARGS__, __SHEATH_ITE, __ite, __ite, )(__VA_ARGS__)

// What a helper function's precondition may say about the prover's own state.
#define __enabled() 1
#define __read_offset_bytes(...) 0
#define __write_offset_bytes(...) 0
#define __ptr_offset_bytes(...) 0
#define __no_read(...) 1
#define __no_write(...) 1
#define __read_implies(...) 1
#define __write_implies(...) 1
#define __uniform_int(...) 1
#define __uniform_bool(...) 1
#define __distinct_int(...) 1
