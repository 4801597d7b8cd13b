// What stands for a contract in host code. Only the model of the host program gives it a meaning.
#pragma once
#pragma clang system_header

template <class... Values>
void __sheath_claim(long __key_and_kind, Values... __values);

/// Turns the head of a loop into an `if`, whose `else` is the loop.
#define __sheath_if(keyword) if
