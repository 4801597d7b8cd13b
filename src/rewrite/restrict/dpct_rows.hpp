// What each of dpct's names becomes.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace sheath::rewrite::restricting::dpct {

/// `words` are tokens. If the last is `(`, the whole call is replaced, and `$0` in `text` is its first argument.
/// The first row that matches and takes so many arguments counts.
struct row {
  llvm::StringRef words;
  llvm::StringRef text;
  unsigned most = 9; ///< arguments
};

constexpr row plain_rows[] = {
    {"DPCT_CHECK_ERROR (", "(($*), 0)"},
    {"__DPCT_HPP__", "SHEATH_CORE_HPP"},
    {"DPCT_COMPATIBILITY_TEMP", "SHEATH_TRANSLATED_LEVEL"},
    {"__dpct_inline__", "inline"},
    {"__dpct_noinline__", "__attribute__((noinline))"},
    {"__dpct_align__ (", "__attribute__((aligned($0)))"},
    {"dpct_kernel_name", "sheath::instance"},
    {"dpct_kernel_scalar", "sheath::constant"},
    {"intel :: reqd_sub_group_size", "sycl::reqd_sub_group_size"},
    {"ext_oneapi_submit_barrier (", "submit(sheath::translated::barrier_after())", 0},
    {"ext_oneapi_submit_barrier (", "submit(sheath::translated::barrier_after($*))"},
    {"sycl :: ext :: oneapi :: experimental :: printf", "SHEATH_PRINTF"},
    {"sycl :: ext :: oneapi :: this_work_item :: get_nd_item < 3 > (", "sheath::current_item::get()"},
    {"sycl :: ext :: oneapi :: this_work_item :: get_work_group < 3 > (", "sheath::current_item::get_group()"},
    {"sycl :: ext :: oneapi :: this_work_item :: get_sub_group (", "sheath::current_item::get().get_sub_group()"},
    {"sycl :: ext :: oneapi :: experimental :: this_nd_item < 3 > (", "sheath::current_item::get()"},
};

/// The macros that SYCLomatic's output defines for itself.
constexpr row own_macros[] = {
    {"DPCT_COMPAT_RT_VERSION", "TRANSLATED_RUNTIME_VERSION"},
    {"DPCT_PROFILING_ENABLED", "TRANSLATED_WITH_PROFILING"},
};

/// What follows `dpct::`.
constexpr row library_rows[] = {
    {"get_in_order_queue (", "sheath::default_queue()"},
    {"get_default_queue (", "sheath::default_queue()"},
    {"get_out_of_order_queue (", "sheath::default_queue()"},
    {"get_default_context (", "sheath::default_queue().get_context()"},
    {"queue_ptr", "sheath::stream"},
    {"event_ptr", "sheath::event_pointer"},
    {"destroy_event (", "delete ($0)"},
    {"sync_barrier", "sheath::translated::mark"},
    {"device_ext &", "[[maybe_unused]] const sycl::device &"},
    {"device_info", "sheath::translated::device_info"},
    {"get_device_info (", "(void)($0 = sheath::translated::device_info())"},
    {"get_major_version (", "sheath::chosen_properties().major"},
    {"get_minor_version (", "sheath::chosen_properties().minor"},
    {"select_device (", "sheath::require(sheath::set_device($0))"},
    {"dev_mgr :: instance ( ) . select_device (", "sheath::require(sheath::set_device($0))"},
    {"device_count (", "1"},
    {"dev_mgr :: instance ( ) . device_count (", "1"},
    {"get_device_id (", "0"},
    {"dev_mgr :: instance ( ) . get_device_id (", "0"},
    {"get_current_device_id (", "0"},
    {"dev_mgr :: instance ( ) . current_device_id (", "0"},
    {"has_capability_or_fail (", "(void)0"},
    {"err0", "int"},
    {"err1", "int"},
    {"get_error_string_dummy (", "sheath::describe(sheath::error_code($0))"},
    {"get_error_dummy (", "sheath::describe(sheath::error_code($0))"},
    {"byte_t", "unsigned char"},
    {"dpct_malloc", "sheath::translated::allocate"},
    {"dpct_free (", "sheath::free($0)"},
    {"dpct_memcpy (", "sheath::default_queue().memcpy($0, $1, $2).wait()", 4},
    {"dpct_memcpy (", "($4).memcpy($0, $1, $2).wait()", 5},
    {"dpct_memcpy (", "sheath::require(sheath::copy_rows($0, $1, $2, $3, $4, $5))", 7},
    {"dpct_memcpy (", "sheath::require(sheath::copy_rows($0, $1, $2, $3, $4, $5, &($7)))", 8},
    {"async_dpct_memcpy (", "sheath::copy_async($0, $1, $2)", 4},
    {"async_dpct_memcpy (", "sheath::copy_async($0, $1, $2, &($4))", 5},
    {"async_dpct_memcpy (", "sheath::require(sheath::copy_rows_async($0, $1, $2, $3, $4, $5))", 7},
    {"async_dpct_memcpy (", "sheath::require(sheath::copy_rows_async($0, $1, $2, $3, $4, $5, &($7)))", 8},
    {"dpct_memset (", "sheath::default_queue().memset($0, $1, $2).wait()", 3},
    {"dpct_memset (", "($3).memset($0, $1, $2).wait()", 4},
    {"dpct_memset (", "sheath::require(sheath::fill_rows($*))", 5},
    {"async_dpct_memset (", "sheath::default_queue().memset($0, $1, $2)", 3},
    {"async_dpct_memset (", "($3).memset($0, $1, $2)", 4},
    {"async_dpct_memset (", "sheath::require(sheath::fill_rows_async($*))", 5},
    {"memcpy_direction ::", "sheath::"},
    {"memcpy_direction", "sheath::copy_kind"},
    {"host_to_host", "sheath::host_to_host"},
    {"host_to_device", "sheath::host_to_device"},
    {"device_to_host", "sheath::device_to_host"},
    {"device_to_device", "sheath::device_to_device"},
    {"automatic", "sheath::any_direction"},
    {"dim3", "sheath::shape"},
    {"constant_memory", "sheath::device_array"},
    {"global_memory", "sheath::device_array"},
    {"min", "sheath::min"},
    {"max", "sheath::max"},
    {"pow", "std::pow"},
    {"ffs", "sheath::find_first_set"},
    {"reverse_bits", "sheath::reverse_bits"},
    {"byte_level_permute", "sheath::permute_bytes"},
    {"shift_sub_group_left", "sheath::translated::shift_left"},
    {"shift_sub_group_right", "sheath::translated::shift_right"},
    {"select_from_sub_group", "sheath::translated::select"},
    {"permute_sub_group_by_xor", "sheath::translated::permute"},
    {"experimental :: logical_group", "sheath::translated::section"},
    {"atomic_fetch_add (", "sheath::atomic($0).fetch_add($1)", 2},
    {"atomic_fetch_sub (", "sheath::atomic($0).fetch_sub($1)", 2},
    {"atomic_fetch_min (", "sheath::atomic($0).fetch_min($1)", 2},
    {"atomic_fetch_max (", "sheath::atomic($0).fetch_max($1)", 2},
    {"atomic_fetch_and (", "sheath::atomic($0).fetch_and($1)", 2},
    {"atomic_fetch_or (", "sheath::atomic($0).fetch_or($1)", 2},
    {"atomic_fetch_xor (", "sheath::atomic($0).fetch_xor($1)", 2},
    {"atomic_exchange (", "sheath::atomic($0).exchange($1)", 2},
    {"atomic_compare_exchange_strong (", "sheath::compare_and_swap($*)", 3},
    {"atomic_fetch_compare_inc (", "sheath::increment_below($*)", 2},
    {"atomic_fetch_compare_dec (", "sheath::decrement_below($*)", 2},
};

/// Ways to name a device, after `dpct::`. The program has one.
constexpr llvm::StringLiteral devices[] = {"get_current_device (", "get_device (",
                                           "dev_mgr :: instance ( ) . get_device (",
                                           "dev_mgr :: instance ( ) . current_device ("};

constexpr row device_members[] = {
    {"in_order_queue (", "sheath::default_queue()"},
    {"default_queue (", "sheath::default_queue()"},
    {"out_of_order_queue (", "sheath::default_queue()"},
    {"get_context (", "sheath::default_queue().get_context()"},
    {"queues_wait_and_throw (", "sheath::wait_all()"},
    {"reset (", "sheath::wait_all()"},
    {"create_queue (", "sheath::new_stream()"},
    {"create_in_order_queue (", "sheath::new_stream()"},
    {"create_out_of_order_queue (", "sheath::new_stream()"},
    {"destroy_queue (", "sheath::destroy_stream($0)"},
    {"get_device_info (", "sheath::translated::device_info()", 0},
    {"get_device_info (", "(void)($0 = sheath::translated::device_info())"},
    {"get_memory_info (", "sheath::require(sheath::memory_left(&($0), &($1)))"},
    {"is_native_atomic_supported (", "0"},
};

/// The members that a device shares with its `device_info`.
constexpr llvm::StringLiteral getters[] = {"get_name",
                                           "get_major_version",
                                           "get_minor_version",
                                           "get_integrated",
                                           "get_max_compute_units",
                                           "get_max_clock_frequency",
                                           "get_global_mem_size",
                                           "get_local_mem_size",
                                           "get_max_work_group_size",
                                           "get_max_sub_group_size",
                                           "get_max_register_size_per_work_group",
                                           "get_max_work_items_per_compute_unit"};

/// Why the names that begin with one of `words` have no row, and what to do.
constexpr row advice[] = {
    {"rng fft blas sparse lapack dnnl library_data_t gemm trsm trmm syrk herk getrf getri getrs geqrf axpy nrm2",
     "wraps oneMKL or oneDNN; write the operation as a kernel, or on the host"},
    {"sort stable_sort iota device_vector device_pointer device_ptr unique partition remove_if copy_if group",
     "belongs to dpct's algorithms; write the operation as a kernel, or with SYCL's group algorithms"},
    {"image create_image sampling_info", "needs SYCL's images; run `sheath migrate` on the CUDA, which keeps textures"},
    {"experimental memcpy_parameter pitched_data",
     "has no replacement; run `sheath migrate` on the CUDA, or write it in standard SYCL"},
    {"cpu_device", "is a second device, and a restricted program has one; use the default queue"},
};

} // namespace sheath::rewrite::restricting::dpct
