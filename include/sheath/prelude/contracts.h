// The marks that contracts are translated into, in C++ and in OpenCL C alike. Only the verifier gives them a meaning.
#pragma once
#pragma clang system_header

#if defined(__CUDA__)
#define __SHEATH_MARK extern "C" __attribute__((host, device, nothrow))
#define __sheath_pure static __attribute__((device))
#define __sheath_on_device __attribute__((device))
#elif defined(__cplusplus)
#define __SHEATH_MARK extern "C" __attribute__((nothrow))
#define __sheath_pure static
#define __sheath_on_device [[clang::sycl_external]]
#else
#define __SHEATH_MARK
#define __sheath_pure static
#endif

/// The start of a function that has annotations, and the end of its contract.
__SHEATH_MARK void __sheath_enter(int __function);
__SHEATH_MARK void __sheath_body(int __function);
/// Makes `__final` the value that the function ends with: that of `__variable`, or for null its result.
__SHEATH_MARK void __sheath_output(int __name, const volatile void *__final, const volatile void *__variable);
/// The start (1) and the end (0) of a barrier with its contract.
__SHEATH_MARK void __sheath_around_barrier(int __starts);

/// Whether to evaluate a clause, and its value.
__SHEATH_MARK int __sheath_clause(int __clause);
__SHEATH_MARK int __sheath_holds(long __value);
/// Whether to run a ghost statement.
__SHEATH_MARK int __sheath_ghost(void);
__SHEATH_MARK void __sheath_give(int __name, long __value);
__SHEATH_MARK long __sheath_given(int __name);

/// Binds a variable. `__sheath_for_all` ends the last `__count` of those.
__SHEATH_MARK long __sheath_variable(int __name, int __bytes, int __has_sign);
__SHEATH_MARK int __sheath_for_all(int __count, int __body);
/// The start (1) and the end (0) of an `\old`.
__SHEATH_MARK void __sheath_old(int __starts);
/// A permission. A negative numerator stands for `read`.
__SHEATH_MARK int __sheath_share(unsigned long __address, long __bytes, long __numerator, long __denominator);
__SHEATH_MARK long __sheath_length(unsigned long __address, long __element_bytes);
/// An id or an extent, numbered as the kernel IR's built-ins are. 4 is `\ltid`, and 5 is `\gtid`.
__SHEATH_MARK long __sheath_geometry(int __which, int __axis);
#undef __SHEATH_MARK
